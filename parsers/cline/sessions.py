"""A session of Cline's command or SDK: its messages, and a manifest beside them."""

from __future__ import annotations

import re
from pathlib import Path

from cockpit.model import Compaction, Outcome, Result, SessionInfo, TurnEnd, Usage
from cockpit.parsers.base import Reading, Source
from cockpit.parsers.shared.documents import read_document, read_object
from cockpit.parsers.shared.messages import MessageDecoder
from cockpit.parsers.shared.tools import make_result, outcome_by
from cockpit.parsers.shared.values import (
    Json,
    as_cost,
    as_lines,
    as_list,
    as_object,
    as_objects,
    as_text,
    as_time,
    at,
    embedded_value,
    total,
    without_tags,
)

MESSAGES, COMPACTION = ".messages.json", ".compaction.json"
_ANSWER = "submit_and_exit"  # speech, in a tool
_ENDINGS: dict[str, Outcome] = {"rejected by the user": "rejected", "denied by user": "rejected"}
_EXIT_CODE = re.compile(r"Command exited with code (-?\d{1,9})")
_INPUT_TAG = re.compile(r"</?user_input\b[^<>]*>")


def read_session(source: Source) -> Reading:
    document, manifest = as_object(read_document(source.path)), read_object(Path(source.files[1]))
    folder = as_text(manifest.get("cwd") or manifest.get("workspace_root"))
    decoder = SessionDecoder.fresh(source, SessionInfo(cwd=folder))
    decoder.info.branch = as_text(at(manifest, "metadata", "git", "branch"))
    own, lead = source.path.name.removesuffix(MESSAGES), source.path.parent.name
    if document.get("agent") in ("subagent", "teammate") and own != lead:
        decoder.identify(f"{lead}-{own}", lead)
    else:
        decoder.identify(own)
        decoder.info.title = as_text(at(manifest, "metadata", "title"))
    messages = as_list(document.get("messages"))
    if compaction := read_object(Path(source.files[2])):
        sent = [n for n, one in enumerate(messages) if not at(one, "metadata", "displayOnly")]
        later = sent[total(compaction, "source_message_count") or len(sent) :]
        messages.insert(later[0] if later else len(messages), {"role": "compaction"})
    if manifest.get("ended_at") and manifest.get("status") in ("completed", "failed", "cancelled"):
        messages.append({"role": "exit", "ts": manifest["ended_at"]})
    return decoder.read(messages)


class SessionDecoder(MessageDecoder):
    """Takes the messages, and among them a record for a compaction and one for the exit."""

    ends_turns = True

    def begin(self) -> None:
        self._answers: set[str] = set()  # the ids of the calls that were only speech

    def feed(self, record: Json) -> None:
        self.time, role = as_time(record.get("ts")) or self.time, record.get("role")
        about, content = as_object(record.get("metadata")), record.get("content")
        self._usage(as_object(record.get("metrics")), as_text(at(record, "modelInfo", "id")))
        if role == "compaction" or about.get("kind") == "compaction_summary":
            self.emit(Compaction())
        elif role == "exit":
            self.emit(TurnEnd(exited=True))
        elif role == "user" and about.get("userRunSpan") == 0:  # Cline's own words
            self.user([block for block in as_objects(content) if "tool_use_id" in block])
        else:
            self.message(role, record)

    def _usage(self, counts: Json, model: str) -> None:
        sent = total(counts, "inputTokens")  # with what was cached, except at some providers
        cached = total(counts, "cacheReadTokens", "cacheWriteTokens")
        if tokens := sent if sent >= cached else sent + cached:
            cost = as_cost(counts.get("cost"))
            self.emit(Usage(tokens, None, total(counts, "outputTokens"), model, cost=cost))

    def tool(self, call_id: str, name: str, arguments: object) -> None:
        if name == _ANSWER:
            self._answers.add(call_id)
            self.reply(as_text(at(arguments, "summary")))
        else:
            super().tool(call_id, name, arguments)

    def close(self, result: Result) -> None:
        if result.call not in self._answers:
            super().close(result)

    def typed(self, text: str) -> str:
        return without_tags(_INPUT_TAG.sub("", text), "mode_notice")

    def result(self, call_id: str, block: Json) -> Result:
        """One call can run several commands, each with its own `success`."""
        content = embedded_value(block.get("content"))
        items = as_objects(content if isinstance(content, list) else [content])
        parts = [[item.get(key) for key in ("text", "result", "error")] for item in items]
        text = as_lines(parts) if any(map(any, parts)) or not content else as_lines(content)
        failures = [item for item in items if item.get("success") is False]
        code = _EXIT_CODE.search(as_lines([item.get("error") for item in failures]))
        outcome: Outcome = "ok"
        if failures or block.get("is_error"):
            outcome = "failed" if code else outcome_by(_ENDINGS, text)
        return make_result(call_id, outcome, text, int(code[1]) if code else None)
