"""Reads how one of Claude Code's tool calls, or the background task that it began, ended."""

from __future__ import annotations

import re
from pathlib import Path, PureWindowsPath

from cockpit.model import Outcome, Result
from cockpit.parsers.claude.prompts import is_interrupt, typed_text
from cockpit.parsers.shared.decoder import OUTPUT_LIMIT
from cockpit.parsers.shared.tools import make_result
from cockpit.parsers.shared.values import (
    Json,
    as_object,
    as_text,
    at,
    inside_tag,
    joined_text,
    without_tags,
)

_EXIT_CODE = re.compile(r"Exit code:? (-?\d{1,9})\b")
_REJECTED = ("The user doesn't want to proceed", "The user doesn't want to take this action")
_FEEDBACK = r"(?s)(?:the user said|reason for the rejection):\s*(.+?)(?:\n\nNote: |\Z)"
_DENIED = (
    r"(?:<tool_use_error>|Error: )?(?:Permission (?:to use|for this) |PreToolUse:\S+ hook "
    r"|Claude requested permissions to |This command requires approval|Hook \S+ denied "
    r"|(?:\w+ operation b|B)locked by hook|Execution stopped by \S* ?hook"
    r"|This Bash command contains multiple operations|.{1,300} was blocked\. For security)"
)
_UNRUN = ("<tool_use_error>Sibling tool call errored", "<tool_use_error>Cancelled: parallel")
_BACKGROUND = re.compile(
    r"(?:Command [^\n]{0,80}background[^\n]{0,20}?ID: |Async agent launched[^\n]*\s+agentId: )(\w+)"
)
_TASK_ENDS: dict[str, Outcome] = {"completed": "ok", "failed": "failed"}


def tool_result(row: Json, block: Json, transcript: Path) -> Result:
    text, details = joined_text(block.get("content")), as_object(row.get("toolUseResult"))
    outcome = _outcome(row, text) if block.get("is_error") else "ok"
    code = _EXIT_CODE.match(text) if outcome == "failed" else None
    if "<persisted-output>" in text[:60]:
        text = _spilled(details, text, transcript) or text
    elif plain := as_text(at(details, "file", "content")):
        text = plain  # has no line numbers, with which 137 would be found in any long file
    if "<system-reminder>" in text:
        text = without_tags(text, "system-reminder")
    call = as_text(block.get("tool_use_id"))
    result = make_result(call, outcome, text, int(code[1]) if code else None)
    if outcome == "rejected":
        quoted = re.search(_FEEDBACK, text)
        result.said = typed_text(as_text(row.get("userFeedback")) or (quoted[1] if quoted else ""))
    elif outcome == "ok":
        task = _BACKGROUND.match(text)
        result.background = as_text(details.get("backgroundTaskId")) or (task[1] if task else "")
    result.unrun = text.startswith(_UNRUN)
    return result


def task_result(notice: str, calls: dict[str, str]) -> Result | None:
    """The end that a task notification tells of. The task leaves `calls`, which names its call."""
    head = notice.partition("<result>")[0]
    status, summary = inside_tag(head, "status"), inside_tag(head, "summary") or ""
    if not status or not (call := calls.pop(inside_tag(head, "task-id") or "", "")):
        return None
    code = re.search(r"exit code (-?\d{1,9})\)?$", summary)
    text = f"{summary}\n{inside_tag(notice, 'result') or ''}".strip()
    outcome = _TASK_ENDS.get(status, "interrupted")
    return make_result(call, outcome, text, int(code[1]) if code else None)


def _outcome(row: Json, text: str) -> Outcome:
    """Older versions have no marks on the row, only the text."""
    denial = row.get("toolDenialKind")
    if row.get("toolCallEnded") == "stopped_during_run" or is_interrupt(text):
        return "interrupted"
    if denial == "user-rejected" or text.startswith(_REJECTED):
        return "rejected"
    if denial or re.match(_DENIED, text):
        return "denied"
    return "invalid" if text.startswith("<tool_use_error>") else "failed"


def _spilled(details: Json, preview: str, transcript: Path) -> str:
    """Output too long for the transcript. Only the session's own folder is looked in."""
    named = re.search(r"saved to: (.+)", preview)
    saved = as_text(details.get("persistedOutputPath")) or (named[1].strip() if named else "")
    is_subagent = transcript.parent.name == "subagents"
    folder = transcript.parents[1] if is_subagent else transcript.with_suffix("")
    path = folder / "tool-results" / PureWindowsPath(saved).name
    try:
        if not path.is_file() or path.is_symlink():
            return ""
        with path.open("rb") as file:
            head = file.read(OUTPUT_LIMIT)
            file.seek(max(len(head), path.stat().st_size - OUTPUT_LIMIT))
            return (head + file.read(OUTPUT_LIMIT)).decode(errors="replace")
    except OSError:
        return ""
