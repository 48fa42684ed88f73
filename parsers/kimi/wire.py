"""Turns the records of Kimi Code's wire log into events."""

from __future__ import annotations

import re

from msgspec import Struct

from cockpit.model import (
    Call,
    Compaction,
    Event,
    Interrupt,
    Outcome,
    Permission,
    Prompt,
    Reply,
    Thought,
    TurnEnd,
    Usage,
)
from cockpit.parsers.shared.decoder import Decoder, remember
from cockpit.parsers.shared.documents import read_settings
from cockpit.parsers.shared.tools import exit_code_in, make_call, make_result, outcome_by
from cockpit.parsers.shared.values import (
    Json,
    as_object,
    as_size,
    as_text,
    as_time,
    at,
    joined_text,
    total,
    without_tags,
)

EXIT_CODE = re.compile(r"Command failed with exit code: (-?\d{1,9})")
_KNOWN_FAMILIES = """metadata config context turn llm usage tools permission plan_mode swarm_mode
full_compaction micro_compaction goal cron mcp file_history forked agent token_counting subagent
profile prompt runtime plugin interaction task plan tower_mode"""
_ENDINGS: dict[str, Outcome] = {
    "was not run because the user rejected": "rejected",
    "was not run because the approval": "rejected",
    "was denied by permission": "denied",
    "The user manually interrupted": "interrupted",
}


class WireState(Struct):
    model: str = ""
    window: int | None = None
    is_idle: bool = False  # a turn's end is written in more ways than one
    asked: dict[str, str] = {}  # the call of each open request for approval
    streaming: str = ""  # the kind of the last part
    rejected: list[str] = []
    automatic: bool | None = None  # of the compaction under way


class WireDecoder(Decoder[WireState]):
    state_type = WireState

    def feed(self, record: Json) -> None:
        kind, self.time = as_text(record.get("type")), as_time(record.get("time"))
        streaming, self.state.streaming = self.state.streaming, ""
        if kind == "context.append_message":
            self._message(as_object(record.get("message")))
        elif kind == "context.append_loop_event":
            self._loop_event(as_object(record.get("event")), streaming)
        elif kind == "context.apply_compaction":
            self.emit(Compaction(self.state.automatic, total(record, "tokensAfter") or None))
        elif kind == "context.undo":
            self.drop_turns(total(record, "count"))
        elif kind in ("turn.cancel", "turn.ended"):
            self._end(record)
        elif kind in ("interaction.request", "interaction.resolved"):
            self._interaction(record)
        elif kind.partition(".")[0] in _KNOWN_FAMILIES.split():
            self._note(kind, record)
        else:
            self.skip()

    def emit(self, event: Event) -> None:
        super().emit(event)
        if isinstance(event, Prompt | Reply | Thought | Call | TurnEnd | Interrupt):
            self.state.is_idle = isinstance(event, TurnEnd | Interrupt)

    def _end(self, record: Json) -> None:
        reason = record.get("reason")
        if reason == "failed":
            self.emit(TurnEnd(as_text(at(record, "error", "message")) or "The turn failed"))
        elif not self.state.is_idle and record.get("target") != "queued":
            is_stopped = record["type"] == "turn.cancel" or reason == "cancelled"
            self.emit(Interrupt() if is_stopped else TurnEnd())

    def _interaction(self, record: Json) -> None:
        """Emit a request for approval or its answer. A question shows as its open call."""
        request, asked = as_text(record.get("id")), self.state.asked
        if record.get("kind") == "approval":
            call_id = record.get("toolCallId") or at(record, "request", "toolCallId")
            asked[request] = as_text(call_id)
            shown = as_object(at(record, "request", "display"))  # the call may be logged only later
            text = shown.get("command") or shown.get("path") or at(record, "request", "action")
            self.emit(Permission(as_text(text), asked[request]))
        elif request in asked:
            self.emit(Permission(call=asked.pop(request), answered=True))

    def _note(self, kind: str, record: Json) -> None:
        if kind in ("config.update", "profile.bind"):
            folder = record.get("cwd") or at(record, "environmentDisclosure", "cwd")
            self.info.cwd = self.info.cwd or as_text(folder)
            self.info.name = as_text(record.get("profileName")) or self.info.name
        elif kind == "llm.request":
            self.state.model = as_text(record.get("model")) or self.state.model
            self.state.window = self._window(as_text(record.get("modelAlias")))
        elif kind == "full_compaction.begin":
            self.state.automatic = record.get("source") != "manual"
        elif at(record, "result", "decision") in ("rejected", "cancelled"):
            remember(self.state.rejected, as_text(record.get("toolCallId")))

    def _window(self, alias: str) -> int | None:
        """The window in the settings, where one model can have aliases of different sizes."""
        store = self.source.path.parents[5]  # sessions/PROJECT/SESSION/agents/AGENT/wire.jsonl
        model = at(read_settings(store / "config.toml"), "models", alias)
        return as_size(at(model, "max_context_size")) or None

    def _message(self, message: Json) -> None:
        origin, text = as_object(message.get("origin")), joined_text(message.get("content"))
        if message.get("role") == "assistant":
            self.say(Reply, text)
        elif message.get("role") == "user" and (
            origin.get("kind", "user") == "user" or origin.get("name") == "subagent"
        ):
            self.prompt(without_tags(text, "git-context"), message.get("content"))

    def _loop_event(self, event: Json, streaming: str) -> None:
        call_id = as_text(event.get("toolCallId"))
        match event.get("type"):
            case "content.part":
                part = as_object(event.get("part"))
                kind = self.state.streaming = as_text(part.get("type"))
                text = as_text(part.get("think") or part.get("text"))
                speech = Thought if kind == "think" else Reply
                self.stream(speech, text, continues=kind == streaming)
            case "tool.call":
                self.emit(make_call(call_id, as_text(event.get("name")), event.get("args")))
            case "tool.result":
                self._result(call_id, as_object(event.get("result")))
            case "step.end":
                usage = as_object(event.get("usage"))
                if tokens := total(usage, "inputOther", "inputCacheRead", "inputCacheCreation"):
                    state = self.state
                    self.emit(Usage(tokens, state.window, total(usage, "output"), state.model))
                if event.get("finishReason") == "end_turn":
                    self.emit(TurnEnd())

    def _result(self, call_id: str, result: Json) -> None:
        text, code = joined_text(result.get("output")), None
        outcome: Outcome = "ok"
        if call_id in self.state.rejected:
            self.state.rejected.remove(call_id)
            outcome = "rejected"
        elif result.get("isError"):
            code = exit_code_in(text, EXIT_CODE)
            outcome = "failed" if code else outcome_by(_ENDINGS, text)
            if text.rstrip(". \n").endswith("Interrupted by user"):  # after the output so far
                outcome = "interrupted"
        self.emit(make_result(call_id, outcome, text, code))
