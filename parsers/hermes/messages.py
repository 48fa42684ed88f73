"""Turns Hermes's rows, which are OpenAI's messages with JSON for results, into events."""

from __future__ import annotations

from cockpit.model import Compaction, Outcome, Reply, Result
from cockpit.parsers.shared.messages import MessageDecoder
from cockpit.parsers.shared.tools import make_result, outcome_by
from cockpit.parsers.shared.values import (
    Json,
    as_int,
    as_lines,
    as_objects,
    as_text,
    as_time,
    embedded_object,
    embedded_value,
    joined_text,
)

_BLOCKS = "\0json:"  # stands before content that is not plain text
_SUMMARIES = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY]", "[PRIOR CONTEXT")
_HARNESS = ("[System:", "[System note:", "[IMPORTANT:", "[Your active task list")
_WITH_SKILL = "alongside the skill invocation: "
_GOES_ON = ("verification_required", "tool_calls", "incomplete")
_ENDINGS: dict[str, Outcome] = {
    "BLOCKED: User denied": "rejected",
    "BLOCKED: ": "denied",
    "[Tool execution cancelled": "interrupted",
    "[Tool execution skipped": "interrupted",
}


class HermesDecoder(MessageDecoder):
    def feed(self, record: Json) -> None:
        self.time, role = as_time(record.get("timestamp")) or self.time, record.get("role")
        self.ends_turns = record.get("finish_reason") not in _GOES_ON
        content = as_text(record.get("content"))
        blocks = embedded_value(content[len(_BLOCKS) :]) if content.startswith(_BLOCKS) else content
        if _is_summary(record):
            self.emit(Compaction())
        elif role != "session_meta":
            thought = record.get("reasoning_content") or record.get("reasoning")
            own = {"content": blocks, "tool_calls": _calls(record), "reasoning_content": thought}
            self.message(role, record | own)

    def reply(self, text: str) -> None:
        if text := text.strip():
            self.emit(Reply(text, interim=not self.ends_turns))

    def typed(self, text: str) -> str:
        return text.partition(_WITH_SKILL)[2] if text.startswith(_HARNESS) else text

    def result(self, call_id: str, block: Json) -> Result:
        text = joined_text(block.get("content"))
        # Hermes may add a hint for the model after the JSON.
        fields = embedded_object(text) or embedded_object(text.partition("\n\n[")[0])
        if not fields:
            otherwise: Outcome = "failed" if text.startswith("Error executing tool") else "ok"
            return Result(call_id, outcome_by(_ENDINGS, text, otherwise), text)
        code, error = as_int(fields.get("exit_code")), as_lines(fields.get("error"))
        shown = as_lines([fields.get(key) for key in ("output", "content", "diff", "error")])
        outcome: Outcome = "ok"
        if error or fields.get("success") is False:
            otherwise = "denied" if fields.get("status") == "blocked" else "failed"
            outcome = outcome_by(_ENDINGS, error, otherwise)
        elif code == 130 and "[Command interrupted]" in shown[-200:]:
            outcome = "interrupted"
        text = shown if shown or code is not None else as_lines(fields)
        result = make_result(call_id, outcome, text, code)
        result.said = as_lines(fields.get("user_response")) or result.said
        return result


def without_copies(rows: list[Json]) -> list[Json]:
    """The rows less the first and the latest, as a compaction copies them around its summary."""
    keys = list(map(_identity, rows))
    first = {key: n for n, key in reversed(list(enumerate(keys)))}
    copies: set[int] = set()
    for summary in (n for n, row in enumerate(rows) if _is_summary(row)):
        start = end = summary
        while start and first[keys[start - 1]] < start - 1 and keys[start] != keys[0]:
            start -= 1
        start = start if keys[start] == keys[0] else summary
        while end + 1 < len(rows) and first[keys[end + 1]] < start and keys[end] != keys[start - 1]:
            end += 1
        copies.update(range(start, summary), range(summary + 1, end + 1))
    return [row for n, row in enumerate(rows) if n not in copies]


def _identity(row: Json) -> str:
    """What a copy shares with its original. Long arguments and results are cut in the copy."""
    ids = as_lines([row.get("tool_call_id"), *(call.get("id") for call in _calls(row))])
    return f"{row.get('role')} {ids or row.get('content')}"


def _calls(row: Json) -> list[Json]:
    return as_objects(embedded_value(row.get("tool_calls")))


def _is_summary(row: Json) -> bool:
    return row.get("role") != "tool" and as_text(row.get("content")).startswith(_SUMMARIES)
