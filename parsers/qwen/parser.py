"""Qwen Code: a tree of JSON lines per session, and one per subagent."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from cockpit.model import Compaction, Reply, Thought, TurnEnd, Usage
from cockpit.parsers.base import Places, Source, file_source, subfolders, walk
from cockpit.parsers.qwen.hooks import CLOSING, OPENING
from cockpit.parsers.shared.branches import Branches
from cockpit.parsers.shared.decoder import Decoder
from cockpit.parsers.shared.folders import folder_named
from cockpit.parsers.shared.lines import LineParser
from cockpit.parsers.shared.responses import response_result
from cockpit.parsers.shared.tools import make_call, make_result
from cockpit.parsers.shared.values import (
    Json,
    as_int,
    as_object,
    as_objects,
    as_text,
    as_time,
    at,
    total,
    without_tags,
)

_ADDED = ("qwen:[\\w-]+-context", "hook_context")
_COMPRESSED = (None, 1)  # the other statuses are attempts that changed nothing


class QwenState(Struct):
    recent: list[str] = []
    awaits_model: bool = False


class QwenDecoder(Decoder[QwenState]):
    state_type = QwenState

    def begin(self) -> None:
        self._branches = Branches(self, self.state.recent)
        path = self.source.path
        if path.parent.parent.name == "subagents":
            self.identify(path.stem.removeprefix("agent-"), path.parent.name)

    def feed(self, record: Json) -> None:
        self._branches.add_entry(record, "uuid", "parentUuid")
        self.time = as_time(record.get("timestamp"))
        self.info.id = self.info.id or as_text(record.get("sessionId"))
        self.info.cwd = self.info.cwd or as_text(record.get("cwd"))
        self.info.branch = as_text(record.get("gitBranch")) or self.info.branch
        self.info.name = as_text(record.get("agentName")) or self.info.name
        parts = as_objects(at(record, "message", "parts"))
        if record.get("type") != "system" or record.get("subtype") in ("rewind", "slash_command"):
            self.state.awaits_model = record.get("type") in ("user", "tool_result")
        match record.get("type"):
            case "user":
                if self.subagent or record.get("provenance", "real_user") == "real_user":
                    texts = (without_tags(as_text(p.get("text")), *_ADDED) for p in parts)
                    typed = as_text(at(record, "systemPayload", "displayText"))
                    self.prompt(typed or "\n".join(filter(None, texts)), parts)
            case "assistant":
                self._assistant(record, parts)
            case "tool_result":
                self._results(as_object(record.get("toolCallResult")), parts)
            case "system":
                self._system(record.get("subtype"), as_object(record.get("systemPayload")))
            case _:
                self.skip()

    def finish(self) -> None:
        self._branches.finish()
        path = self.source.path
        if self.events:
            self.info.id = self.info.id or path.stem
            project = path.parents[2 if self.subagent else 1].name
            self.info.cwd = self.info.cwd or folder_named(project)

    def _assistant(self, record: Json, parts: list[Json]) -> None:
        usage = as_object(record.get("usageMetadata"))
        if tokens := total(usage, "promptTokenCount"):
            window, model = total(record, "contextWindowSize"), as_text(record.get("model"))
            self.emit(Usage(tokens, window or None, total(usage, "candidatesTokenCount"), model))
        for part in parts:
            if call := as_object(part.get("functionCall")):
                name = as_text(call.get("name"))
                self.emit(make_call(as_text(call.get("id")), name, call.get("args")))
            else:
                self.say(Thought if part.get("thought") else Reply, as_text(part.get("text")))
        # A subagent's calls follow on a line of their own.
        if parts and not self.subagent and not any("functionCall" in part for part in parts):
            self.emit(TurnEnd())

    def _results(self, about: Json, parts: list[Json]) -> None:
        code = as_int(at(about, "resultDisplay", "exitCode"))
        for answer in as_objects([part.get("functionResponse") for part in parts]):
            call_id = as_text(answer.get("id") or about.get("callId"))
            name, response = as_text(answer.get("name")), as_object(answer.get("response"))
            response = {key: _without_ours(value) for key, value in response.items()}
            result = response_result(call_id, name, about.get("status"), response)
            if code is not None:
                result = make_result(call_id, result.outcome, result.text, code)
            self.emit(result)

    def _system(self, subtype: object, payload: Json) -> None:
        about = as_object(payload.get("info"))
        if subtype == "custom_title":
            self.info.title = as_text(payload.get("customTitle"))
        elif subtype == "slash_command" and payload.get("rawCommand") in ("/quit", "/exit"):
            self.emit(TurnEnd(exited=True))
        elif at(payload, "uiEvent", "event.name") == "qwen-code.api_error":
            # Subagents and Qwen's own side requests report their errors here too.
            error = as_object(payload["uiEvent"])
            if self.state.awaits_model and not error.get("subagent_name"):
                self.emit(TurnEnd(as_text(error.get("error_message") or error.get("error"))))
        elif subtype == "chat_compression" and about.get("compressionStatus") in _COMPRESSED:
            reason = about.get("triggerReason")
            automatic = None if reason is None else reason != "manual"
            self.emit(Compaction(automatic, total(about, "newTokenCount") or None))


def _without_ours(text: object) -> object:
    """A tool's result without what cockpit's hook appended to it."""
    if not isinstance(text, str):
        return text
    before, _, added = text.partition(f"\n{OPENING}")
    return before.rstrip("\n") + added.rpartition(CLOSING)[2] if CLOSING in added else text


class QwenParser(LineParser):
    name = "qwen"
    label = "Qwen Code"
    instruction_files = ("QWEN.md",)
    resumes_anywhere = False
    start_command = ("qwen", "-i")
    compact_command = "/compress"
    version = 3
    programs = ("qwen",)
    decoder = QwenDecoder

    def roots(self, places: Places) -> list[Path]:
        variable = "QWEN_RUNTIME_DIR" if places.environ.get("QWEN_RUNTIME_DIR") else "QWEN_HOME"
        return [places.store(variable, ".qwen") / "projects"]

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        for project in subfolders(root, problems):
            for folder in ("chats", "subagents"):
                paths = walk(os.path.join(project, folder), (".jsonl",), 1, problems)
                yield from filter(None, (file_source(self.name, path) for path in paths))

    def resume_command(self, session: str, source: Source | None = None) -> list[str]:
        return ["qwen", "--resume", session]


PARSER = QwenParser()
