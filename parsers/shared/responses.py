"""Tool responses as Gemini CLI words them. Qwen Code, a fork of it, kept the wording."""

from __future__ import annotations

import re

from cockpit.model import Outcome, Result
from cockpit.parsers.hooks import Occasion
from cockpit.parsers.shared.tools import make_result
from cockpit.parsers.shared.values import Json, as_lines, inside_tag, without_tags

_SHELL = "run_shell_command"
_WRAPPED = re.compile(r"(?m)^<untrusted_context>")  # notices for the model can stand around it
_HEADER = re.compile(r"(?s)(?:Command: .*?\nDirectory: [^\n]*\n)?(?:Output|Stdout): ")
_TRAILER = re.compile(
    r"(?:Error|Stderr): \((?:none|empty)\)|(?:Background PIDs|Process Group PGID): .*"
    r"|Exit Code: (?:(?P<code>-?\d{1,9})|\(none\))|Signal: (?:(?P<signal>[1-9]\d*|SIG\w+)|.*)"
)
_REFUSED = re.compile(r"(?i)user (?:denied|did not allow|declined|rejected)")


def response_result(call_id: str, name: str, status: object, response: Json) -> Result:
    """The result in a response. A failed command can be a "success", with its code in the text."""
    text = without_tags(as_lines(response.get("error") or response.get("output")), "hook_context")
    if _WRAPPED.search(text, 0, 500) if name == _SHELL else _WRAPPED.match(text):
        text = inside_tag(text, "untrusted_context") or ""
    outcome: Outcome = "ok"
    if status == "cancelled":
        outcome = "rejected" if _REFUSED.search(text[:200]) else "interrupted"
    elif status == "error" or response.get("error"):
        is_denied = "denied by policy" in text[:200] and not _HEADER.match(text)
        outcome = "denied" if is_denied else "failed"
    if name != _SHELL:
        return make_result(call_id, outcome, text)
    return _command_result(call_id, outcome, text)


def hooked_result(occasion: Occasion) -> Result:
    """The result that a hook is told of. Its output is wrapped, as it is in the transcript."""
    status = "error" if occasion.outcome == "failed" else "success"
    return response_result(occasion.call, occasion.tool, status, {"output": occasion.output})


def _command_result(call_id: str, outcome: Outcome, text: str) -> Result:
    """The output less its header and trailer, whose process ids differ between two runs."""
    if header := _HEADER.match(text):
        text = text[header.end() :]
    lines, code = text.rsplit("\n", 8), None
    while lines and (trailer := _TRAILER.fullmatch(lines[-1])):
        if trailer["code"]:
            if code is not None:  # the command's own last line
                break
            code = int(trailer["code"])
        elif trailer["signal"] and outcome == "ok":  # it crashed, or was killed
            outcome = "failed"
        lines.pop()
    return make_result(call_id, outcome, "\n".join(lines).removeprefix("(empty)"), code)
