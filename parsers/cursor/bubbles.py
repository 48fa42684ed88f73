"""Turns the messages of a Cursor IDE chat, which it calls bubbles, into events."""

from __future__ import annotations

from cockpit.model import Interrupt, Outcome, Reply, SessionInfo, Thought, TurnEnd, Usage
from cockpit.parsers.base import Reading, Source
from cockpit.parsers.shared.decoder import Decoder, NoState
from cockpit.parsers.shared.tools import make_call, make_result
from cockpit.parsers.shared.values import (
    Json,
    as_int,
    as_lines,
    as_object,
    as_objects,
    as_text,
    as_time,
    at,
    embedded_object,
    total,
)

_USER, _ASSISTANT = 1, 2
_OUTCOMES: dict[str, Outcome] = {"completed": "ok", "error": "failed", "cancelled": "interrupted"}


def read_bubbles(source: Source, chat: Json, bubbles: dict[str, Json]) -> Reading:
    """Reads the bubbles that the chat lists. Those of an edited prompt can stay in the database."""
    folder = as_text(at(chat, "workspaceIdentifier", "uri", "fsPath"))
    decoder = BubbleDecoder.fresh(source, SessionInfo(cwd=folder, title=as_text(chat.get("name"))))
    decoder.identify(source.part, as_text(at(chat, "subagentInfo", "parentComposerId")))
    decoder.chat, decoder.time = chat, as_time(chat.get("createdAt"))
    headers = as_objects(chat.get("fullConversationHeadersOnly"))
    records = [bubbles.get(as_text(header.get("bubbleId")), {}) for header in headers]
    if "fullConversationHeadersOnly" not in chat:
        records = sorted(bubbles.values(), key=lambda bubble: _time(bubble) or 0)
    return decoder.read(records or as_objects(chat.get("conversation")))


class BubbleDecoder(Decoder[NoState]):
    chat: Json

    def feed(self, record: Json) -> None:
        self.time = _time(record) or self.time
        self.info.cwd = self.info.cwd or as_text(record.get("workspaceProjectDir"))
        text = as_text(record.get("text") or record.get("rawText"))
        if record.get("type") == _USER:
            self.prompt(text)
        elif record.get("type") == _ASSISTANT:
            counts = as_object(record.get("tokenCount"))
            if tokens := total(counts, "inputTokens"):
                output = total(counts, "outputTokens")
                self.emit(Usage(tokens, None, output, self._model, estimated=True))
            self.say(Thought, as_text(at(record, "thinking", "text")))
            self.say(Reply, text)
            if at(record, "toolFormerData", "name"):
                self._tool(record["toolFormerData"])
        else:
            self.skip()

    def finish(self) -> None:
        if not self.events:
            return
        self.time = max(self.time or 0, as_time(self.chat.get("lastUpdatedAt")) or 0) or None
        if tokens := total(self.chat, "contextTokensUsed"):
            window = total(self.chat, "contextTokenLimit") or None
            self.emit(Usage(tokens, window, model=self._model))
        if self.chat.get("status") in ("completed", "aborted"):
            self.emit(TurnEnd() if self.chat["status"] == "completed" else Interrupt())

    @property
    def _model(self) -> str:
        return as_text(at(self.chat, "modelConfig", "modelName"))

    def _tool(self, tool: Json) -> None:
        call_id = as_text(tool.get("toolCallId")) or f"call-{len(self.events)}"
        arguments = embedded_object(tool.get("rawArgs")) or embedded_object(tool.get("params"))
        self.emit(make_call(call_id, as_text(tool["name"]), arguments or tool.get("rawArgs")))
        status, result = as_text(tool.get("status")), embedded_object(tool.get("result"))
        if status in ("loading", "running", "pending"):
            return
        outcome = _OUTCOMES.get(status, "unknown")
        if tool.get("userDecision") == "rejected" or result.get("rejected") is True:
            outcome = "rejected"
        error = embedded_object(tool.get("error"))
        shown = error.get("modelVisibleErrorMessage") or tool.get("error")
        shown = shown or result.get("output") or result.get("contents")
        code = as_int(result.get("exitCodeV2", result.get("exitCode")))
        text = as_lines(shown or ("" if code is not None else result or tool.get("result")))
        self.emit(make_result(call_id, outcome, text, code))


def _time(bubble: Json) -> float | None:
    return as_time(bubble.get("createdAt")) or as_time(bubble.get("timestamp"))
