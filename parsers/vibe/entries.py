"""Turns Vibe's entries, and the messages of its version 2, into events."""

from __future__ import annotations

import re

from cockpit.model import (
    Compaction,
    Interrupt,
    Outcome,
    Permission,
    Reply,
    Result,
    Thought,
    TurnEnd,
)
from cockpit.parsers.shared.decoder import Decoder, NoState
from cockpit.parsers.shared.messages import MessageDecoder
from cockpit.parsers.shared.tools import answers_in, make_call, make_result
from cockpit.parsers.shared.values import (
    Json,
    as_int,
    as_lines,
    as_object,
    as_text,
    as_time,
    at,
    inside_tag,
    joined_text,
)

_OUTCOMES: dict[str, Outcome] = {
    "completed": "ok",
    "failed": "failed",
    "cancelled": "interrupted",
    "skipped": "rejected",
}
_RETURN_CODE = re.compile(r"(?im)^return ?code: (-?\d{1,9})$")


class EntryDecoder(Decoder[NoState]):
    def feed(self, record: Json) -> None:
        kind, role = record.get("type"), record.get("role")
        text = joined_text(record.get("content"))
        if role == "user" and record.get("source") == "turn_start" and self.events:
            self.emit(TurnEnd())  # only the latest turn's end is stored
        self.time = as_time(record.get("createdAt")) or self.time
        if at(record, "outcome", "type") == "discarded":
            return
        if kind == "message" and role == "assistant":
            self.say(Reply, text)
        elif kind == "message" and role == "user" and record.get("source") != "harness":
            self.prompt(text, record.get("content"))
        elif kind == "reasoning":
            self.say(Thought, as_text(record.get("text")))
        elif kind == "effect":
            self._effect(record, as_object(record.get("state")))
        elif kind == "callback" and at(record, "state", "status") == "open":
            call_id = record.get("relatedEntryId") or at(record, "detail", "relatedEntryId")
            self.emit(Permission("" if call_id else as_text(record.get("title")), as_text(call_id)))
        elif kind == "checkpoint" and record.get("kind") == "compaction":
            if record.get("generationStatus") == "completed" and not at(record, "details", "error"):
                self.emit(Compaction(at(record, "details", "trigger") != "manual"))
        elif kind not in ("message", "callback", "checkpoint", "notice"):
            self.skip()

    def end_turn(self, turn: Json) -> None:
        self.time = as_time(turn.get("completedAt")) or self.time
        if turn.get("status") == "interrupted":
            self.emit(Interrupt())
        elif turn.get("status") in ("completed", "failed"):
            self.emit(TurnEnd(as_text(at(turn, "error", "message"))))

    def _effect(self, entry: Json, state: Json) -> None:
        """A call and its result. Its name begins with that of its group of tools."""
        call_id, status = as_text(entry.get("id")), as_text(state.get("status"))
        name = as_text(at(entry, "detail", "toolName")).removeprefix("file_system.")
        call = make_call(call_id, name.rpartition(".")[2], at(entry, "detail", "input"))
        call.name = name
        self.emit(call)
        self.time = as_time(entry.get("updatedAt")) or self.time
        if status == "blocked":
            self.emit(Permission(call=call_id))
        elif status in _OUTCOMES:
            self.emit(_result(call_id, _OUTCOMES[status], state))


def _result(call_id: str, outcome: Outcome, state: Json) -> Result:
    output = as_object(state.get("output"))
    fields = as_object(output.get("structured_content"))
    code = as_int(fields.get("returncode"))
    streams = [fields.get(key) for key in ("stdout", "stderr", "content")]
    causes = [at(state, "error", "message"), state.get("reason")]
    text = as_lines([*streams, joined_text(output.get("content")), *causes])
    text = text or as_text(state.get("outputText")) or as_lines(fields if code is None else "")
    if state.get("decision") == "skip":
        outcome = "rejected" if state.get("approvalSource") == "user" else "denied"
    elif fields.get("timed_out") or output.get("type") == "failure":
        outcome = "failed"
    result = make_result(call_id, outcome, text, code)
    result.said = answers_in(fields.get("answers")) or result.said
    return result


class OlderDecoder(MessageDecoder):
    ends_turns = True

    def feed(self, record: Json) -> None:
        if record.get("context_boundary") == "compaction":
            self.emit(Compaction())
        elif not record.get("injected"):
            self.message(record.get("role"), record)

    def result(self, call_id: str, block: Json) -> Result:
        text = joined_text(block.get("content"))
        if text.startswith("<user_cancellation>"):
            return Result(call_id, "rejected", inside_tag(text, "user_cancellation") or "")
        if not text.startswith("<tool_error>"):
            return Result(call_id, "ok", text)
        error, code = inside_tag(text, "tool_error") or "", _RETURN_CODE.search(text)
        return Result(call_id, "failed", error, int(code[1]) if code else None)
