"""Turns opencode's messages and their parts into events."""

from __future__ import annotations

from itertools import takewhile

from cockpit.model import (
    Compaction,
    Interrupt,
    Outcome,
    Reply,
    SessionInfo,
    Thought,
    TurnEnd,
    Usage,
)
from cockpit.parsers.base import Reading, Source
from cockpit.parsers.shared.decoder import Decoder, NoState
from cockpit.parsers.shared.tools import answers_in, make_call, make_result, outcome_by
from cockpit.parsers.shared.values import (
    Json,
    as_cost,
    as_int,
    as_object,
    as_text,
    as_time,
    at,
    total,
    without_tags,
)

_IGNORED = ("step-start", "step-finish", "patch", "snapshot", "file", "agent", "retry", "subtask")
_PLACEHOLDER_TITLES = ("New session - ", "Child session - ")
_ERRORS: dict[str, Outcome] = {
    "user rejected permission": "rejected",
    "user dismissed": "rejected",
    "specified a rule which prevents": "denied",
    "Tool execution aborted": "interrupted",
    "Tool execution interrupted": "interrupted",
    "called with invalid arguments": "invalid",
}


def read_session(source: Source, session: Json, messages: list[Json]) -> Reading:
    folder, title = as_text(session.get("directory")), as_text(session.get("title"))
    title = "" if title.startswith(_PLACEHOLDER_TITLES) else title
    decoder = PartDecoder.fresh(source, SessionInfo(cwd=folder, title=title))
    decoder.identify(source.part, as_text(session.get("parentID")))
    standing, undone = _split_at(as_object(session.get("revert")), messages)
    for message in standing:
        decoder.feed_safely(message)
    length = len(decoder.events)
    for message in undone:
        decoder.feed_safely(message)
    decoder.rewind_to(length)
    return decoder.reading()


def _split_at(undo: Json, messages: list[Json]) -> tuple[list[Json], list[Json]]:
    """What stands and what is undone. An undo only marks its place; the rows go later."""
    kept = list(takewhile(lambda message: message["id"] != undo.get("messageID", ()), messages))
    undone = messages[len(kept) :]
    if undone and (first_part := undo.get("partID")):
        cut = undone[0]
        parts = list(takewhile(lambda part: part.get("id") != first_part, cut["parts"]))
        kept.append(cut | {"parts": parts})
        undone[0] = cut | {"parts": cut["parts"][len(parts) :]}
    return kept, undone


class PartDecoder(Decoder[NoState]):
    def begin(self) -> None:
        self._is_automatic: bool | None = None  # of the compaction that was last asked for

    def feed(self, record: Json) -> None:
        self.time = as_time(at(record, "time", "created"))
        self.info.cwd = self.info.cwd or as_text(at(record, "path", "cwd"))
        if self.subagent:
            self.info.name = self.info.name or as_text(record.get("agent"))
        if record.get("role") == "user":
            self._user(record["parts"])
        elif record.get("role") != "assistant":
            self.skip()
        elif record.get("summary") is not True:
            self._assistant(record)
        elif not record.get("error") and (record.get("finish") or at(record, "time", "completed")):
            self.emit(Compaction(self._is_automatic))

    def _user(self, parts: list[Json]) -> None:
        typed = []
        for part in parts:
            if part.get("type") == "compaction":
                self._is_automatic = bool(part.get("auto"))
            elif part.get("type") != "text":
                self.skipped += part.get("type") not in _IGNORED
            elif not part.get("synthetic") and not part.get("ignored"):
                typed.append(_unquoted(as_text(part.get("text")).strip()))
        self.prompt("\n".join(typed), parts)

    def _assistant(self, message: Json) -> None:
        counts = as_object(message.get("tokens"))
        cached = total(as_object(counts.get("cache")), "read", "write")
        output = total(counts, "output", "reasoning")
        if tokens := total(counts, "total") or total(counts, "input") + cached + output:
            model, cost = as_text(message.get("modelID")), as_cost(message.get("cost"))
            self.emit(Usage(tokens, None, output, model, cost=cost))
        for part in message["parts"]:
            kind = part.get("type")
            self.time = as_time(at(part, "time", "start")) or self.time
            if kind in ("text", "reasoning"):
                self.say(Reply if kind == "text" else Thought, as_text(part.get("text")))
            elif kind == "tool":
                self._tool(part, as_object(part.get("state")))
            elif kind not in _IGNORED:
                self.skip()
        self.time = as_time(at(message, "time", "completed")) or self.time
        error = as_object(message.get("error"))
        kind = as_text(error.get("name") or error.get("type"))
        if kind in ("MessageAbortedError", "aborted"):
            self.emit(Interrupt())
        elif error:
            reason = as_text(at(error, "data", "message") or error.get("message"))
            self.emit(TurnEnd(reason or kind))
        elif message.get("finish") not in (None, "tool-calls", "unknown"):
            self.emit(TurnEnd())

    def _tool(self, part: Json, state: Json) -> None:
        call_id, name = as_text(part.get("callID") or part.get("id")), as_text(part.get("tool"))
        self.time = as_time(at(state, "time", "start")) or self.time
        self.emit(make_call(call_id, name, state.get("input")))
        self.time = as_time(at(state, "time", "end")) or self.time
        outcome: Outcome
        if state.get("status") == "completed":
            output = as_text(state.get("output"))
            outcome = "invalid" if name == "invalid" else "ok"
            if name in ("bash", "shell") and "User aborted the command" in output[-200:]:
                outcome = "interrupted"
            code = as_int(at(state, "metadata", "exit"))
            result = make_result(call_id, outcome, without_tags(output, "system-reminder"), code)
            result.said = answers_in(at(state, "metadata", "answers")) or result.said
            self.emit(result)
        elif state.get("status") == "error":
            error = as_text(state.get("error"))
            self.emit(make_result(call_id, outcome_by(_ERRORS, error), error))


def _unquoted(text: str) -> str:
    """The prompt as typed: `opencode run` quotes an argument with spaces, and escapes inside it."""
    inside = text[1:-1]
    is_quoted = text[:1] == text[-1:] == '"' and " " in inside
    is_escaped = '"' not in inside.replace('\\"', "")
    return inside.replace('\\"', '"') if is_quoted and is_escaped else text
