"""Tells what the person typed from what Claude Code put in their turn."""

from __future__ import annotations

import re
from collections.abc import Iterator

from cockpit.parsers.shared.values import WRAPPER_TAGS, embedded_object, without_tags

LEAD = "team-lead"

_MACHINE_STARTS = (
    "<task-notification",
    *(f"<local-command-{part}>" for part in ("stdout", "stderr", "caveat")),
    *(f"<bash-{part}>" for part in ("input", "stdout", "stderr", "notification")),
    "<user-prompt-submit-hook",
    "<user-memory-input",
    "<teammate-message",
    "[Request interrupted by user",
    "[Image: ",
    "Caveat: The messages below were generated",
    "This session is being continued from a previous conversation",
    "Operation stopped by hook:",
    "Stop hook feedback:",
    "Unknown skill: ",
    "Unknown slash command: ",
    "The user wants to clarify these questions.",
)
_MACHINE_LINES = ("Tool loaded.", "Continue from where you left off.")
_AFTER_A_PLAN = "\nIf you need specific details from before exiting plan mode"
_PASTE_MARKS = re.compile(r"</?pasted_content\b[^<>]*>")
_COMMAND = re.compile(r"<command-(name|args)>(.*?)</command-\1>", re.DOTALL)
_TEAMMATE = r'(?s)<teammate-message teammate_id="([^"]*)"[^\n]*?>(.*?)</teammate-message>'
_BUILT_IN = """add-dir agents autocompact cd clear compact config context cost effort exit export
fast hooks mcp memory model permissions plugin rename resume rewind status statusline theme usage"""


def typed_text(text: str) -> str:
    """The person's part of a text, if any."""
    text = without_tags(_PASTE_MARKS.sub("", text), *WRAPPER_TAGS, "ide_[a-z_]+")
    if text.startswith(_MACHINE_STARTS) or text in _MACHINE_LINES:
        return ""
    if is_command(text):
        # A command that prompts the model is a request. Its row begins with the message.
        parts = dict(_COMMAND.findall(text))
        name, arguments = parts.get("name", "").strip(), parts.get("args", "").strip()
        prompts = arguments or text.startswith("<command-message>")
        is_request = prompts and name.lstrip("/") not in _BUILT_IN.split()
        return f"{name} {arguments}".strip() if is_request else ""
    return text.partition(_AFTER_A_PLAN)[0].rstrip()


def teammate_messages(text: str) -> Iterator[tuple[str, str]]:
    """Who wrote, and what. Their notices of being idle or shutting down are left out."""
    for sender, body in re.findall(_TEAMMATE, text) if text.startswith("<teammate-") else ():
        if "type" not in embedded_object(body):
            yield sender, body.strip()


def is_command(text: str) -> bool:
    return text.startswith(("<command-name>", "<command-message>"))


def is_interrupt(text: str) -> bool:
    return text.startswith("[Request interrupted by user")
