"""Tool responses as Gemini CLI words them. Qwen Code, a fork of it, kept the wording."""

from __future__ import annotations

import re

from cockpit.model import Outcome, Result
from cockpit.parsers.shared.tools import make_result
from cockpit.parsers.shared.values import Json, as_lines, without_tags

_SHELL = "run_shell_command"
_HEADER = re.compile(r"(?s)(?:Command: .*?\nDirectory: [^\n]*\n)?(?:Output|Stdout): ")
_TRAILER = re.compile(
    r"(?:Error|Stderr): \((?:none|empty)\)|(?:Signal|Background PIDs|Process Group PGID): .*"
    r"|Exit Code: (?:(-?\d{1,9})|\(none\))"
)
_REFUSED = re.compile(r"(?i)user (?:denied|did not allow|declined|rejected)")


def response_result(call_id: str, name: str, status: object, response: Json) -> Result:
    """A failing command can have the status "success": its exit code is in the text alone."""
    text = without_tags(as_lines(response.get("error") or response.get("output")), "hook_context")
    if text.startswith("<untrusted_context>"):
        text = text.removeprefix("<untrusted_context>").removesuffix("</untrusted_context>").strip()
    outcome: Outcome = "ok"
    if status == "cancelled":
        outcome = "rejected" if _REFUSED.search(text[:200]) else "interrupted"
    elif status == "error" or response.get("error"):
        is_denied = "denied by policy" in text[:200] and not _HEADER.match(text)
        outcome = "denied" if is_denied else "failed"
    text, code = _command_output(text) if name == _SHELL else (text, None)
    return make_result(call_id, outcome, text, code)


def _command_output(text: str) -> tuple[str, int | None]:
    """Process ids would make two runs of one failure look different."""
    if header := _HEADER.match(text):
        text = text[header.end() :]
    lines, code = text.rsplit("\n", 8), None
    while lines and (trailer := _TRAILER.fullmatch(lines[-1])):
        if trailer[1]:
            if code is not None:  # the command's own last line
                break
            code = int(trailer[1])
        lines.pop()
    return "\n".join(lines).removeprefix("(empty)"), code
