"""Copilot CLI's oldest layout: one document, whose timeline is what the screen showed."""

from __future__ import annotations

from cockpit.model import Outcome, Reply, SessionInfo, Thought
from cockpit.parsers.base import Reading, Source
from cockpit.parsers.copilot.events import REFUSALS, command_output
from cockpit.parsers.shared.decoder import Decoder, NoState, Speech
from cockpit.parsers.shared.documents import read_document
from cockpit.parsers.shared.tools import make_call, make_result
from cockpit.parsers.shared.values import Json, as_list, as_object, as_text, as_time, at

_SPEECH: dict[str, Speech] = {"copilot": Reply, "reasoning": Thought}


def read_timeline(source: Source) -> Reading:
    document = as_object(read_document(source.path))
    info = SessionInfo(as_text(document.get("sessionId")) or source.path.stem)
    return TimelineDecoder.fresh(source, info).read(as_list(document.get("timeline")))


class TimelineDecoder(Decoder[NoState]):
    def feed(self, record: Json) -> None:
        kind, self.time = as_text(record.get("type")), as_time(record.get("timestamp"))
        if kind == "user":
            self.prompt(as_text(record.get("text")))
        elif kind in _SPEECH:
            self.say(_SPEECH[kind], as_text(record.get("text")))
        elif kind == "tool_call_completed":
            call_id, ending = as_text(record.get("callId")), as_text(at(record, "result", "type"))
            outcome: Outcome = "ok" if ending == "success" else REFUSALS.get(ending, "failed")
            text, code = command_output(as_text(at(record, "result", "log")))
            self.emit(make_call(call_id, as_text(record.get("name")), record.get("arguments")))
            self.emit(make_result(call_id, outcome, text, code))
        elif kind not in ("info", "error", "warning", "tool_call_requested"):
            self.skip()
