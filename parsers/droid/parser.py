"""Factory Droid: JSON lines of Anthropic's messages, and a file beside them with the last size."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from cockpit.model import Compaction, Interrupt, Outcome, Prompt, Result, TurnEnd, Usage
from cockpit.parsers.base import Cursor, Parser, Places, Reading, Source, file_source, walk
from cockpit.parsers.shared.documents import read_object, read_settings
from cockpit.parsers.shared.folders import folder_named
from cockpit.parsers.shared.lines import read_whole_lines
from cockpit.parsers.shared.messages import MessageDecoder
from cockpit.parsers.shared.tools import exit_code_in, make_result, outcome_by
from cockpit.parsers.shared.values import (
    Json,
    as_object,
    as_objects,
    as_size,
    as_text,
    as_time,
    joined_text,
    total,
)

_EXIT_LINE = re.compile(r"\[Process exited with code (-?\d{1,9})\]\s*\Z")
_FAILED_LINE = re.compile(r"\AError: Command failed \(exit code: -?\d+\)\n")
_STOPPED = ("Request cancelled by user", "Request interrupted by user")
_FAILED_TURN = re.compile("error|fail|exhausted|^model_")
_ENDINGS: dict[str, Outcome] = {
    "cancelled by user": "interrupted",
    "interrupted by user": "interrupted",
    "rejected by user": "rejected",
}


class DroidDecoder(MessageDecoder):
    """Reads a transcript whole, for its last event comes from the other file."""

    def begin(self) -> None:
        self.identify(self.source.path.stem)
        self._seen: set[str] = set()  # a compaction can write messages again
        self._model = self._notice = ""

    def feed(self, record: Json) -> None:
        self.time = as_time(record.get("timestamp")) or self.time
        match record.get("type"):
            case "session_start":
                parent = as_text(record.get("callingSessionId"))
                self.identify(as_text(record.get("id")) or self.info.id, parent)
                self.info.cwd = as_text(record.get("cwd"))
                title = as_text(record.get("sessionTitle") or record.get("title"))
                self.info.title = "" if title == "New Session" else title
            case "message" if (key := as_text(record.get("id"))) not in self._seen:
                self._seen.update(filter(None, [key]))
                self._message(as_object(record.get("message")))
            case "agent_turn_outcome":
                self._end(as_text(record.get("reason")))
            case "compaction_state":
                self.emit(Compaction())
            case "session_end":
                self.emit(TurnEnd(exited=True))
            case kind if kind not in ("message", "todo_state"):
                self.skip()

    def finish(self) -> None:
        if not self.events:
            return
        self.info.cwd = self.info.cwd or folder_named(self.source.path.parent.name)
        prompts = (event.text for event in self.events if isinstance(event, Prompt))
        if next(prompts, "").startswith(self.info.title.removesuffix("...")):
            self.info.title = ""  # until it has named a session, Droid copies the prompt
        about = read_object(Path(self.source.files[1]))
        counts = as_object(about.get("lastCallTokenUsage"))
        if tokens := total(counts, "inputTokens", "cacheReadTokens", "cacheCreationTokens"):
            model = as_text(about.get("model")) or self._model
            self.emit(Usage(tokens, None, total(counts, "outputTokens"), model))

    def result(self, call_id: str, block: Json) -> Result:
        text = joined_text(block.get("content"))
        if (code := exit_code_in(text, _EXIT_LINE)) is not None:
            text = _FAILED_LINE.sub("", text[: text.rindex("[")]).rstrip()
        outcome = outcome_by(_ENDINGS, "" if code else text) if block.get("is_error") else "ok"
        return make_result(call_id, outcome, text, code)

    def _message(self, message: Json) -> None:
        self._model = as_text(message.get("modelId")) or self._model
        text = joined_text(message.get("content")).strip()
        if text in _STOPPED:
            self.interrupt(self.state.open)
        elif message.get("visibility") == "user_only":
            self._notice = text
        elif message.get("visibility") != "llm_only":
            self._notice = ""
            self.message(message.get("role"), message)

    def _end(self, reason: str) -> None:
        if reason == "cancelled":
            if not self.events or not isinstance(self.events[-1], Interrupt):
                self.interrupt(self.state.open)
        elif _FAILED_TURN.search(reason):
            self.emit(TurnEnd(self._notice or reason.replace("_", " ")))
        else:
            self.emit(TurnEnd())


class DroidParser(Parser):
    name = "droid"
    label = "Factory Droid"
    start_command = ("droid",)
    compact_command = "/compress"
    resumes_anywhere = False
    programs = ("droid",)

    def roots(self, places: Places) -> list[Path]:
        return [_store(places) / "sessions"]

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        for path in walk(root, (".jsonl",), 1, problems):
            settings = f"{path.removesuffix('.jsonl')}.settings.json"
            if source := file_source(self.name, path, settings):
                yield source

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        return read_whole_lines(DroidDecoder, source)

    def resume_command(self, session: str, source: Source | None = None) -> list[str]:
        return ["droid", "--resume", session]

    def declared_window(self, model: str, places: Places, cwd: str) -> int:
        """A model that the person added is called custom:NAME-INDEX, unless it has an id."""
        added = as_objects(read_settings(_store(places) / "settings.json").get("customModels"))
        name = model.removeprefix("custom:").rpartition("-")[0]
        for one in sorted(added, key=lambda one: one.get("id") != model):
            shown = as_text(one.get("displayName") or one.get("model")).replace(" ", "-")
            if model.startswith("custom:") and (one.get("id") == model or shown == name):
                return as_size(one.get("maxContextLimit"))
        return 0


def _store(places: Places) -> Path:
    if places.is_copy:
        return places.store("", ".factory")
    return places.folder("FACTORY_HOME_OVERRIDE", "") / ".factory"


PARSER = DroidParser()
