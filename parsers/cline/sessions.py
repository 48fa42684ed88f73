"""A session of Cline's command or SDK: its messages, and a manifest beside them."""

from __future__ import annotations

import re
from pathlib import Path

from cockpit.model import Outcome, Result, SessionInfo, TurnEnd, Usage
from cockpit.parsers.base import Reading, Source
from cockpit.parsers.shared.documents import read_document, read_object
from cockpit.parsers.shared.messages import MessageDecoder
from cockpit.parsers.shared.tools import make_result
from cockpit.parsers.shared.values import (
    Json,
    as_lines,
    as_list,
    as_object,
    as_objects,
    as_text,
    as_time,
    at,
    embedded_value,
    total,
)

MESSAGES = ".messages.json"
_EXIT_CODE = re.compile(r"Command exited with code (-?\d{1,9})")
_INPUT_TAG = re.compile(r"</?user_input\b[^<>]*>")


def read_session(source: Source) -> Reading:
    document, manifest = as_object(read_document(source.path)), read_object(Path(source.files[1]))
    folder = as_text(manifest.get("cwd") or manifest.get("workspace_root"))
    decoder = SessionDecoder.fresh(source, SessionInfo(cwd=folder))
    own, lead = source.path.name.removesuffix(MESSAGES), source.path.parent.name
    if document.get("agent") in ("subagent", "teammate") and own != lead:
        decoder.identify(f"{lead}-{own}", lead)
    else:
        decoder.identify(own)
        decoder.info.title = as_text(at(manifest, "metadata", "title"))
    return decoder.read(as_list(document.get("messages")))


class SessionDecoder(MessageDecoder):
    def feed(self, record: Json) -> None:
        self.time, counts = as_time(record.get("ts")) or self.time, as_object(record.get("metrics"))
        # The input includes what was cached, except with some providers.
        sent = total(counts, "inputTokens")
        cached = total(counts, "cacheReadTokens", "cacheWriteTokens")
        if tokens := sent if sent >= cached else sent + cached:
            model = as_text(at(record, "modelInfo", "id"))
            self.emit(Usage(tokens, None, total(counts, "outputTokens"), model))
        self.message(record.get("role"), record)
        if record.get("role") == "assistant" and not self.state.open:
            self.emit(TurnEnd())

    def typed(self, text: str) -> str:
        return super().typed(_INPUT_TAG.sub("", text))

    def result(self, call_id: str, block: Json) -> Result:
        """One call can run several commands, each with its own `success`."""
        content = embedded_value(block.get("content"))
        items = as_objects(content if isinstance(content, list) else [content])
        parts = [[item.get(key) for key in ("text", "result", "error")] for item in items]
        text = as_lines(parts) if any(map(any, parts)) or not content else as_lines(content)
        failures = [item for item in items if item.get("success") is False]
        code = _EXIT_CODE.search(as_lines([item.get("error") for item in failures]))
        outcome: Outcome = "failed" if failures or block.get("is_error") else "ok"
        return make_result(call_id, outcome, text, int(code[1]) if code else None)
