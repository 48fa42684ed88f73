"""Codex's hook events."""

from cockpit.parsers.hooks import Hooks, Registration


class CodexHooks(Hooks):
    agent = "codex"
    tells_outcomes = False
    events = (
        Registration("SessionStart", "start"),
        Registration("UserPromptSubmit", "prompt"),
        Registration("PreToolUse", "brief", ".*spawn_agent"),
        Registration("PermissionRequest", "wait"),
        Registration("PostToolUse", "call"),
        Registration("SubagentStart", "subagent"),
        Registration("Stop", "stop"),
        Registration("SessionEnd", "end"),
    )

    def size(self, text: str) -> int:
        """Counts bytes: Codex cuts the middle out of more than 2,500 tokens of four."""
        return len(text.encode(errors="replace"))


HOOKS = CodexHooks()
