"""Turns Goose's messages into events. Its database and its older files shape them alike."""

from __future__ import annotations

import re

from cockpit.model import Compaction, Outcome, Permission, Reply, Result, Thought, TurnEnd, Usage
from cockpit.parsers.shared.decoder import Decoder, NoState
from cockpit.parsers.shared.messages import content_blocks
from cockpit.parsers.shared.tools import exit_code_in, make_call, make_result, outcome_by
from cockpit.parsers.shared.values import (
    Json,
    as_cost,
    as_int,
    as_lines,
    as_object,
    as_objects,
    as_size,
    as_text,
    as_time,
    at,
    embedded_object,
    embedded_value,
    joined_text,
    total,
    without_tags,
)

_PLACEHOLDER_TITLES = ("CLI Session", "New Chat", "New session")
_COMPACTED = ("Your context was compacted", "The previous message contains a summary")
_FAILED = "Ran into this error: "
_EXIT_CODE = re.compile(r"Command exited with code (-?\d{1,9})\s*\Z")
_ENDINGS: dict[str, Outcome] = {
    "The user has declined to run this tool": "rejected",
    "Interrupted by the user": "interrupted",
    "Tool call cancelled by user": "interrupted",
}


class GooseDecoder(Decoder[NoState]):
    """Reads a transcript whole: first the session's own record, then its messages."""

    def begin(self) -> None:
        self.costs: dict[tuple[int, int], float | None] = {}  # by a request's input and output
        self._model, self._last_prompt, self._last_size = "", "", 0
        self._window: int | None = None

    def feed(self, record: Json) -> None:
        if "role" in record:
            self._message(record)
        elif "working_dir" in record or "description" in record:
            self._describe(record)
        else:
            self.skip()

    def finish(self) -> None:
        """Older versions keep only the size of the last request."""
        if self.events and self._last_size and not any(type(e) is Usage for e in self.events):
            self.emit(Usage(self._last_size, self._window, model=self._model))

    def _describe(self, session: Json) -> None:
        kind, model = session.get("session_type"), embedded_object(session.get("model_config_json"))
        parent = as_text(session.get("parent_session_id")) if kind == "sub_agent" else ""
        self.identify(self.source.part or self.source.path.stem, parent)
        title = as_text(session.get("name") or session.get("description"))
        self.info.title = "" if title in _PLACEHOLDER_TITLES else title
        self.info.cwd, self.info.internal = as_text(session.get("working_dir")), kind == "hidden"
        self._model = as_text(model.get("model_name"))
        self._window = as_size(model.get("context_limit")) or None
        self._last_size = total(session, "input_tokens")

    def _message(self, row: Json) -> None:
        self.time = as_time(row.get("created_timestamp") or row.get("created")) or self.time
        about = embedded_object(row.get("metadata_json") or row.get("metadata"))
        blocks = content_blocks(embedded_value(row.get("content_json") or row.get("content")))
        text = joined_text(blocks)
        if row["role"] == "assistant" and text.startswith(_COMPACTED):
            self.emit(Compaction(automatic="at the user's request" not in text[:80]))
        elif about.get("userVisible") is False:
            for block in blocks:
                self._request(block)
        elif row["role"] == "assistant":
            self._assistant(about, blocks)
        else:
            self._user(without_tags(text, "turn-context", "info-msg"), blocks)

    def _user(self, text: str, blocks: list[Json]) -> None:
        for block in blocks:
            self._request(block)
            if block.get("type") == "toolResponse":
                self.emit(_result(as_text(block.get("id")), as_object(block.get("toolResult"))))
        last = self.events[-1] if self.events else None
        is_copy = isinstance(last, Compaction) and last.automatic and text == self._last_prompt
        if not is_copy:
            self._last_prompt = text or self._last_prompt
            self.prompt(text, blocks)

    def _assistant(self, about: Json, blocks: list[Json]) -> None:
        if self.events and isinstance(last := self.events[-1], TurnEnd) and not last.error:
            self.events.pop()  # one response can take several rows
        self._usage(about)
        end: TurnEnd | None = None
        for block in blocks:
            kind, text = block.get("type"), as_text(block.get("text"))
            if kind == "toolRequest":
                call = as_object(at(block, "toolCall", "value"))
                name = as_text(call.get("name")).removeprefix("developer__") or "unknown"
                self.emit(make_call(as_text(block.get("id")), name, call.get("arguments")))
            elif kind in ("thinking", "reasoning"):
                self.say(Thought, as_text(block.get("thinking")) or text)
            elif text.startswith(_FAILED):
                end = TurnEnd(text.removeprefix(_FAILED).partition("\n")[0])
            elif kind == "error" or block.get("notificationType") == "creditsExhausted":
                end = TurnEnd(as_text(block.get("message") or block.get("msg")))
            elif text.strip():
                self.say(Reply, text)
                end = end or TurnEnd()
            self._request(block)
        goes_on = any(block.get("type") in ("toolRequest", "actionRequired") for block in blocks)
        if end and not goes_on:
            self.emit(end)

    def _usage(self, about: Json) -> None:
        counts = as_object(about.get("usage"))
        self._model = as_text(at(about, "inference", "requestedModel")) or self._model
        if tokens := total(counts, "inputTokens"):
            output = total(counts, "outputTokens")
            cost = as_cost(counts.get("cost")) or self.costs.get((tokens, output))
            self.emit(Usage(tokens, self._window, output, self._model, cost=cost))

    def _request(self, block: Json) -> None:
        """A request for leave or for an answer, or the person's response to one."""
        if block.get("type") in ("actionRequired", "toolConfirmationRequest"):
            data = as_object(block.get("data")) or block
            is_answer = as_text(data.get("actionType")).endswith("Response")
            text = as_text(data.get("message") or at(data, "arguments", "command"))
            self.emit(Permission(text, as_text(data.get("id")), is_answer))


def _result(call_id: str, result: Json) -> Result:
    value, error = result.get("value"), result.get("error")
    text = joined_text(_for_the_model(at(value, "content") or value)) or as_lines(error)
    code = as_int(at(value, "structuredContent", "exit_code"))
    code = exit_code_in(text, _EXIT_CODE) if code is None else code
    outcome: Outcome = "ok"
    if result.get("status") == "error" or at(value, "isError"):
        outcome = "failed" if code else outcome_by(_ENDINGS, text)
    return make_result(call_id, outcome, text, code)


def _for_the_model(blocks: object) -> list[Json]:
    """The blocks that the model gets. Some tools give their output again for the screen."""
    return [one for one in as_objects(blocks) if at(one, "annotations", "audience") != ["user"]]
