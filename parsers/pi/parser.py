"""pi: a tree of JSON lines per session. The oldest files have no ids, and are one line of talk."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from cockpit.model import Compaction, Interrupt, Outcome, Reply, Result, Thought, TurnEnd, Usage
from cockpit.parsers.base import Places, Source, file_source, walk
from cockpit.parsers.shared.branches import Branches
from cockpit.parsers.shared.decoder import Decoder
from cockpit.parsers.shared.documents import read_settings
from cockpit.parsers.shared.folders import folder_named
from cockpit.parsers.shared.lines import LineParser
from cockpit.parsers.shared.tools import exit_code_in, make_call, make_result
from cockpit.parsers.shared.values import (
    Json,
    as_cost,
    as_object,
    as_objects,
    as_text,
    as_time,
    at,
    joined_text,
    total,
)

_IGNORED = "model_change thinking_level_change branch_summary label custom custom_message"
_IGNORED_ROLES = ("system", "bashExecution", "custom", "hookMessage")
_EXIT_CODE = re.compile(r"Command exited with code (-?\d{1,9})\s*\Z")
_SKILL = re.compile(r'(?s)\A<skill name="([^"\n]*)".*?\n</skill>\s*')  # what its command became
_ABORTED = ("Command aborted", "Operation aborted", "Skipped due to queued user message.")


class PiState(Struct):
    recent: list[str] = []


class PiDecoder(Decoder[PiState]):
    state_type = PiState

    def begin(self) -> None:
        self._branches = Branches(self, self.state.recent)

    def feed(self, record: Json) -> None:
        kind, self.time = record.get("type"), as_time(record.get("timestamp"))
        if kind == "session":
            self.info.id, self.info.cwd = as_text(record.get("id")), as_text(record.get("cwd"))
            return
        self._branches.add_entry(record, "id", "parentId")
        if kind == "message":
            self._message(as_object(record.get("message")))
        elif kind == "compaction":
            self.emit(Compaction())
        elif kind == "session_info":
            self.info.title = as_text(record.get("name"))
        elif kind not in _IGNORED.split():
            self.skip()

    def finish(self) -> None:
        self._branches.finish()
        if self.events:
            self.info.id = self.info.id or self.source.path.stem.rpartition("_")[2]
            self.info.cwd = self.info.cwd or folder_named(self.source.path.parent.name)

    def _message(self, message: Json) -> None:
        role = message.get("role")
        if role == "user":
            text = _SKILL.sub(r"/skill:\1 ", joined_text(message.get("content")))
            self.prompt(text, message.get("content"))
        elif role == "assistant":
            self._assistant(message)
        elif role == "toolResult":
            self._result(message)
        elif role not in _IGNORED_ROLES:
            self.skip()

    def _assistant(self, message: Json) -> None:
        stop, usage = message.get("stopReason"), as_object(message.get("usage"))
        is_cut_off = stop in ("aborted", "error")
        tokens = total(usage, "totalTokens")
        tokens = tokens or total(usage, "input", "output", "cacheRead", "cacheWrite")
        if tokens and not is_cut_off:
            model, cost = as_text(message.get("model")), as_cost(at(usage, "cost", "total"))
            self.emit(Usage(tokens, None, total(usage, "output"), model, cost=cost))
        for block in as_objects(message.get("content")):
            self.say(Thought, as_text(block.get("thinking")))
            self.say(Reply, as_text(block.get("text")))
            if block.get("type") == "toolCall":
                call_id, name = as_text(block.get("id")), as_text(block.get("name"))
                self.emit(make_call(call_id, name, block.get("arguments")))
                if is_cut_off:
                    self.emit(Result(call_id, "interrupted"))
        if stop == "error":
            self.emit(TurnEnd(as_text(message.get("errorMessage")) or "The request failed"))
        elif stop in ("aborted", "stop", "length"):
            self.emit(Interrupt() if stop == "aborted" else TurnEnd())

    def _result(self, message: Json) -> None:
        text = joined_text(message.get("content"))
        code = exit_code_in(text, _EXIT_CODE) if message.get("toolName") == "bash" else None
        outcome: Outcome = "ok"
        if message.get("isError"):
            outcome = "interrupted" if text.endswith(_ABORTED) else "failed"
        self.emit(make_result(as_text(message.get("toolCallId")), outcome, text, code))


class PiParser(LineParser):
    name = "pi"
    label = "pi"
    version = 2
    start_command = ("pi",)
    programs = ("pi",)
    decoder = PiDecoder

    def roots(self, places: Places) -> list[Path]:
        roots = [_store(places) / "sessions"]
        if places.environ.get("PI_CODING_AGENT_SESSION_DIR"):
            roots.append(places.folder("PI_CODING_AGENT_SESSION_DIR", ""))
        return roots

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        paths = walk(root, (".jsonl",), 1, problems)
        return filter(None, (file_source(self.name, path) for path in paths))

    def resume_command(self, session: str, source: Source | None = None) -> list[str]:
        return ["pi", "--session", session]

    def declared_window(self, model: str, places: Places, cwd: str) -> int:
        providers = as_object(read_settings(_store(places) / "models.json").get("providers"))
        listed = (one for each in providers.values() for one in as_objects(at(each, "models")))
        sizes = (total(one, "contextWindow") for one in listed if one.get("id") == model)
        return next(filter(None, sizes), 0)


def _store(places: Places) -> Path:
    if places.is_copy:
        return places.store("", ".pi") / "agent"
    return places.folder("PI_CODING_AGENT_DIR", ".pi/agent")


PARSER = PiParser()
