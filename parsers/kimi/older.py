"""kimi-cli's two files: the log of what its screen was told, and what its model is sent."""

from __future__ import annotations

from msgspec import Struct

from cockpit.model import (
    Compaction,
    Interrupt,
    Outcome,
    Permission,
    Reply,
    Result,
    Thought,
    TurnEnd,
    Usage,
)
from cockpit.parsers.kimi.wire import EXIT_CODE
from cockpit.parsers.shared.decoder import Decoder
from cockpit.parsers.shared.messages import MessageDecoder, function_call
from cockpit.parsers.shared.tools import exit_code_in, make_result
from cockpit.parsers.shared.values import (
    Json,
    as_object,
    as_text,
    as_time,
    joined_text,
    total,
    without_tags,
)

_MODEL = "kimi"  # neither file names it, and the family is enough to guess a window
_MARKS: dict[str, type[TurnEnd | Interrupt | Compaction]] = {
    "TurnEnd": TurnEnd,
    "StepInterrupted": Interrupt,
    "CompactionEnd": Compaction,
}
_IGNORED = ("Step", "Compaction", "Question", "MCP", "Hook", "Plan", "Notification")


class MessageLogState(Struct):
    streaming: str = ""  # whose part came last, and its kind
    asked: dict[str, str] = {}  # the call of each open request for approval
    window: int | None = None


class MessageLogDecoder(Decoder[MessageLogState]):
    state_type = MessageLogState

    def begin(self) -> None:
        self._last_call: Json = {}

    def feed(self, record: Json) -> None:
        if "protocol_version" in record:
            return
        self.time, self.subagent = as_time(record.get("timestamp")), ""
        message = as_object(record.get("message"))
        if message.get("type") == "SubagentEvent":
            about = as_object(message.get("payload"))
            if about.get("agent_id"):  # it has a log of its own
                return
            self.subagent = as_text(about.get("task_tool_call_id")) or "inline"
            message = as_object(about.get("event"))
        self._message(as_text(message.get("type")), as_object(message.get("payload")))

    def _message(self, kind: str, payload: Json) -> None:
        before, self.state.streaming = self.state.streaming, ""
        call_id = as_text(payload.get("tool_call_id"))
        if kind in ("TurnBegin", "SteerInput"):
            self.prompt(joined_text(payload.get("user_input")), payload.get("user_input"))
        elif kind == "ContentPart":
            speech = Thought if payload.get("type") == "think" else Reply
            self.state.streaming = f"{self.subagent} {speech.__name__}"
            text = as_text(payload.get("think") or payload.get("text"))
            self.stream(speech, text, continues=before == self.state.streaming)
        elif kind in ("ToolCall", "ToolCallPart"):
            self._call(kind, payload, continues=before == "call")
        elif kind == "ToolResult":
            self._result(call_id, as_object(payload.get("return_value")))
        elif kind == "ApprovalRequest":
            self.state.asked[as_text(payload.get("id"))] = call_id
            self.emit(Permission(call=call_id))
        elif kind.startswith("Approval"):
            call_id = self.state.asked.pop(as_text(payload.get("request_id")), "")
            self.emit(Permission(call=call_id, answered=True))
        elif kind == "StatusUpdate":
            self._status(payload)
        elif kind in _MARKS:
            self.emit(_MARKS[kind]())
        elif not kind.startswith(_IGNORED):
            self.skip()

    def _call(self, kind: str, payload: Json, *, continues: bool) -> None:
        """Emit a call, and again in its place as the rest of its arguments follows in parts."""
        if kind == "ToolCall":
            self._last_call = as_object(payload.get("function")) | {"id": payload.get("id")}
        elif continues:
            self.need_whole()
            self.events.pop()
            parts = (self._last_call.get("arguments"), payload.get("arguments_part"))
            self._last_call["arguments"] = "".join(map(as_text, parts))
        else:
            return
        if self._last_call.get("name"):
            self.emit(function_call(self._last_call))
            self.state.streaming = "call"

    def _result(self, call_id: str, value: Json) -> None:
        text, message = joined_text(value.get("output")), as_text(value.get("message"))
        outcome: Outcome = "ok"
        if value.get("is_error"):
            outcome = "rejected" if "rejected by the user" in message else "failed"
            text = f"{text.rstrip()}\n{message}".strip()
        self.emit(make_result(call_id, outcome, text, exit_code_in(message, EXIT_CODE)))

    def _status(self, payload: Json) -> None:
        usage = as_object(payload.get("token_usage"))
        self.state.window = total(payload, "max_context_tokens") or self.state.window
        tokens = total(usage, "input_other", "input_cache_read", "input_cache_creation")
        if tokens := total(payload, "context_tokens") or tokens:
            self.emit(Usage(tokens, self.state.window, total(usage, "output"), _MODEL))


class ContextDecoder(MessageDecoder):
    def feed(self, record: Json) -> None:
        role = as_text(record.get("role"))
        if role == "_usage":
            counts = as_object(record.get("token_count"))
            if tokens := total(record, "token_count") or total(counts, "input_tokens"):
                self.emit(Usage(tokens, model=_MODEL))
        elif not role.startswith("_"):
            self.message(role, record)

    def typed(self, text: str) -> str:
        return without_tags(text, "system")

    def result(self, call_id: str, block: Json) -> Result:
        text = joined_text(block.get("content"))
        if not text.startswith("<system>ERROR"):
            return Result(call_id, "ok", without_tags(text, "system"))
        message, _, output = text.removeprefix("<system>").partition("</system>")
        return Result(call_id, "failed", message + output, exit_code_in(message, EXIT_CODE))
