"""When to compact, and how to lose nothing by it. The per-call hook imports this file."""


def compact_command(agent: str) -> str:
    """What the person types to compact a session."""
    return "/compress" if agent in ("gemini", "qwen") else "/compact"
