"""Tells what the person typed from what Claude Code put in their turn."""

from __future__ import annotations

import re

from cockpit.parsers.shared.values import without_tags

_MACHINE_STARTS = (
    "<task-notification",
    "<local-command-",
    "<bash-",
    "<user-prompt-submit-hook",
    "<user-memory-input",
    "<teammate-message",
    "Caveat: The messages below were generated",
    "This session is being continued from a previous conversation",
)
_PASTE_MARKS = re.compile(r"</?pasted_content\b[^<>]*>")
_COMMAND = re.compile(r"<command-(name|args)>(.*?)</command-\1>", re.DOTALL)
_BUILT_IN = """add-dir agents autocompact clear compact config context cost effort exit export fast
hooks mcp memory model permissions plugin rename resume rewind status statusline theme usage"""


def typed_text(text: str) -> str:
    """Empty if none of it is the person's."""
    text = without_tags(_PASTE_MARKS.sub("", text), "system-reminder", "ide_[a-z_]+")
    if text.startswith(_MACHINE_STARTS):
        return ""
    if is_command(text):
        # The arguments of a command of the person's own are a request like any other.
        parts = dict(_COMMAND.findall(text))
        name, arguments = parts.get("name", "").strip(), parts.get("args", "").strip()
        is_request = arguments and name.lstrip("/") not in _BUILT_IN.split()
        return f"{name} {arguments}" if is_request else ""
    return text


def is_command(text: str) -> bool:
    return text.startswith("<command-")


def is_interrupt(text: str) -> bool:
    return text.startswith("[Request interrupted by user")
