"""Turns the records of Kimi Code's wire log into events."""

from __future__ import annotations

import re

from msgspec import Struct

from cockpit.model import Compaction, Interrupt, Outcome, Prompt, Reply, Thought, TurnEnd, Usage
from cockpit.parsers.shared.decoder import Decoder, remember
from cockpit.parsers.shared.tools import exit_code_in, make_call, make_result
from cockpit.parsers.shared.values import (
    Json,
    as_object,
    as_text,
    as_time,
    at,
    joined_text,
    total,
    without_tags,
)

EXIT_CODE = re.compile(r"Command failed with exit code: (-?\d{1,9})")
_KNOWN_FAMILIES = """metadata config context turn llm usage tools permission plan_mode swarm_mode
full_compaction micro_compaction goal cron mcp file_history forked"""


class WireState(Struct):
    model: str = ""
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
        elif kind == "turn.cancel":
            self.emit(Interrupt())
        elif kind.partition(".")[0] in _KNOWN_FAMILIES.split():
            self._note(kind, record)
        else:
            self.skip()

    def _note(self, kind: str, record: Json) -> None:
        if kind == "config.update":
            self.info.cwd = self.info.cwd or as_text(record.get("cwd"))
        elif kind == "llm.request":
            self.state.model = as_text(record.get("model")) or self.state.model
        elif kind == "full_compaction.begin":
            self.state.automatic = record.get("source") != "manual"
        elif at(record, "result", "decision") in ("rejected", "cancelled"):
            remember(self.state.rejected, as_text(record.get("toolCallId")))

    def _message(self, message: Json) -> None:
        origin, text = as_object(message.get("origin")), joined_text(message.get("content"))
        if message.get("role") == "assistant":
            self.say(Reply, text)
        elif message.get("role") == "user" and (
            origin.get("kind", "user") == "user" or origin.get("name") == "subagent"
        ):
            self.say(Prompt, without_tags(text, "system-reminder", "git-context"))

    def _loop_event(self, event: Json, streaming: str) -> None:
        call_id = as_text(event.get("toolCallId"))
        match event.get("type"):
            case "content.part":
                part = as_object(event.get("part"))
                kind = self.state.streaming = as_text(part.get("type"))
                text = as_text(part.get("think") or part.get("text"))
                self.stream(
                    Thought if kind == "think" else Reply, text, continues=kind == streaming
                )
            case "tool.call":
                self.emit(make_call(call_id, as_text(event.get("name")), event.get("args")))
            case "tool.result":
                self._result(call_id, as_object(event.get("result")))
            case "step.end":
                usage = as_object(event.get("usage"))
                if tokens := total(usage, "inputOther", "inputCacheRead", "inputCacheCreation"):
                    self.emit(Usage(tokens, None, total(usage, "output"), self.state.model))
                if event.get("finishReason") == "end_turn":
                    self.emit(TurnEnd())

    def _result(self, call_id: str, result: Json) -> None:
        text, code = joined_text(result.get("output")), None
        outcome: Outcome = "ok"
        if call_id in self.state.rejected:
            self.state.rejected.remove(call_id)
            outcome = "rejected"
        elif result.get("isError"):
            outcome, code = "failed", exit_code_in(text, EXIT_CODE)
        self.emit(make_result(call_id, outcome, text, code))
