"""All that is particular to an agent, in one folder each. The per-call hook imports this file."""

from __future__ import annotations

from functools import cache
from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cockpit.parsers.base import Parser

# Each names a folder here with a parser.py. aider is last: it looks where the others worked.
AGENTS = (
    "claude",
    "codex",
    "gemini",
    "opencode",
    "cursor",
    "antigravity",
    "grok",
    "qwen",
    "copilot",
    "pi",
    "kimi",
    "cline",
    "goose",
    "kilo",
    "droid",
    "continue",
    "vibe",
    "hermes",
    "aider",
)


@cache
def parser_for(agent: str) -> Parser:
    """The agent's parser, imported at first use. An unknown agent gets one that reads nothing."""
    if agent not in AGENTS:
        from cockpit.parsers.base import UnknownParser

        return UnknownParser(agent)
    parser: Parser = import_module(f"{__name__}.{agent}.parser").PARSER
    return parser


def all_parsers() -> list[Parser]:
    return [parser_for(agent) for agent in AGENTS]
