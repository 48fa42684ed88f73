"""Continue, the `cn` command and the editor extension: one JSON document a session, undated."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from cockpit.model import (
    Compaction,
    Outcome,
    Permission,
    Reply,
    SessionInfo,
    Thought,
    TurnEnd,
    Usage,
)
from cockpit.parsers.base import Cursor, Parser, Places, Reading, Source, file_source, walk
from cockpit.parsers.shared.caches import until_changed
from cockpit.parsers.shared.decoder import Decoder, NoState, date_ends
from cockpit.parsers.shared.documents import read_document, read_settings, read_value
from cockpit.parsers.shared.folders import path_of_uri
from cockpit.parsers.shared.messages import function_call
from cockpit.parsers.shared.tools import make_result
from cockpit.parsers.shared.values import (
    Json,
    as_cost,
    as_list,
    as_object,
    as_objects,
    as_size,
    as_text,
    as_time,
    at,
    joined_text,
    total,
)

_INDEX = "sessions.json"
_PLACEHOLDER_TITLES = ("Untitled Session", "New Session")
_OUTCOMES: dict[str, Outcome] = {"done": "ok", "errored": "failed", "canceled": "rejected"}
_ERROR = re.compile(r"Error executing tool \w+: (?:Error \(exit code (-?\d{1,9})\): )?")
_EXTENSION_ERROR = re.compile(r"Command failed with exit code (-?\d{1,9})")


class ItemDecoder(Decoder[NoState]):
    """An item is a message, with the results of its calls."""

    def begin(self) -> None:
        self._unapproved = ""  # a call of the last item that has not been let run

    def feed(self, record: Json) -> None:
        message, summary = as_object(record.get("message")), record.get("conversationSummary")
        role, text = message.get("role"), joined_text(message.get("content"))
        self._unapproved = ""
        if role == "user":
            self.prompt(text, message.get("content"))
        elif role == "thinking":
            self.say(Thought, text)
        elif role == "assistant" and text != summary:
            self._assistant(record, message, text)
        elif role not in ("assistant", "system", "tool"):
            self.skip()
        if summary:
            self.emit(Compaction())

    def finish(self) -> None:
        if self._unapproved:
            self.emit(Permission(call=self._unapproved))

    def _assistant(self, item: Json, message: Json, text: str) -> None:
        usage = as_object(message.get("usage"))
        if tokens := total(usage, "prompt_tokens") or total(usage, "promptTokens"):
            output = total(usage, "completion_tokens") or total(usage, "completionTokens")
            model, cents = as_text(usage.get("model")), as_cost(usage.get("cost_cents"))
            self.emit(Usage(tokens, None, output, model, cost=cents and cents / 100))
        self.say(Thought, as_text(at(item, "reasoning", "text")))
        self.say(Reply, text)
        states = as_objects(item.get("toolCallStates") or [item.get("toolCallState")])
        states = states or [{"toolCall": call} for call in as_objects(message.get("toolCalls"))]
        for state in states:
            self._tool(state)
        if text.strip() and not states:
            self.emit(TurnEnd())

    def _tool(self, state: Json) -> None:
        call, status = function_call(as_object(state.get("toolCall"))), as_text(state.get("status"))
        call.id = as_text(state.get("toolCallId")) or call.id or f"call-{len(self.events)}"
        self.emit(call)
        if status == "generated":
            self._unapproved = self._unapproved or call.id
        elif status in _OUTCOMES:
            output = as_objects(state.get("output"))
            text = "\n".join(as_text(piece.get("content")) for piece in output)
            if failure := _ERROR.match(text) if status == "errored" else None:
                text = text[failure.end() :]
            elif output:
                failure = _EXTENSION_ERROR.match(as_text(output[-1].get("status")))
            code = int(failure[1]) if failure and failure[1] else None
            self.emit(make_result(call.id, _OUTCOMES[status], text, code))


class ContinueParser(Parser):
    name = "continue"
    label = "Continue"
    start_command = ("cn",)
    programs = ("cn",)
    records_compactions = False  # `cn` writes the summary in place of all before it

    def roots(self, places: Places) -> list[Path]:
        return [_store(places) / "sessions"]

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        paths = (path for path in walk(root, (".json",), 0, problems) if Path(path).name != _INDEX)
        return filter(None, (file_source(self.name, path) for path in paths))

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        document = as_object(read_document(source.path))
        folder, title = as_text(document.get("workspaceDirectory")), as_text(document.get("title"))
        info = SessionInfo(
            id=as_text(document.get("sessionId")) or source.path.stem,
            cwd=path_of_uri(folder) if "://" in folder else folder,
            title="" if title in _PLACEHOLDER_TITLES else title,
        )
        reading = ItemDecoder.fresh(source, info).read(as_list(document.get("history")))
        started = _starts(source.path.with_name(_INDEX)).get(info.id)
        date_ends(reading.events, started, source.modified)
        return reading

    def resume_command(self, session: str, source: Source | None = None) -> list[str]:
        """`--resume` takes only the latest session, so this goes on in a copy."""
        return ["cn", "--fork", session]

    def declared_window(self, model: str, places: Places, cwd: str) -> int:
        listed = as_objects(read_settings(_store(places) / "config.yaml").get("models"))
        own = (one for one in listed if model in (one.get("model"), one.get("name")))
        sizes = (
            at(one, "defaultCompletionOptions", "contextLength") or one.get("contextLength")
            for one in own
        )
        return next(filter(None, map(as_size, sizes)), 0)


def _store(places: Places) -> Path:
    return places.store("CONTINUE_GLOBAL_DIR", ".continue")


@until_changed(4)
def _starts(index: Path) -> dict[str, float | None]:
    dates = {
        as_text(one.get("sessionId")): one.get("dateCreated")
        for one in as_objects(read_value(index))
    }
    return {session: as_time(as_size(date) or date) for session, date in dates.items()}


PARSER = ContinueParser()
