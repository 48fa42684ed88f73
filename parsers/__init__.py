"""One module per agent turns its files into events. Nothing else knows a transcript format."""

from __future__ import annotations

from functools import cache
from importlib import import_module

from cockpit.parsers.base import Parser

# Each names a module here that has a PARSER. aider is last: it looks where the others worked.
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
    "aider",
)


@cache
def parser_for(agent: str) -> Parser:
    """Imported at first use, so that a hook pays for its own agent's parser alone."""
    parser: Parser = import_module(f"{__name__}.{agent}").PARSER
    return parser


def all_parsers() -> list[Parser]:
    return [parser_for(agent) for agent in AGENTS]
