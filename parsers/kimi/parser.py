"""Kimi Code, and kimi-cli before it. Both name their log wire.jsonl, and the formats differ."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from cockpit.model import Call, Prompt, Reply, SessionInfo
from cockpit.parsers.base import Cursor, Places, Reading, Source, find_source, subfolders
from cockpit.parsers.kimi.older import ContextDecoder, MessageLogDecoder
from cockpit.parsers.kimi.wire import WireDecoder
from cockpit.parsers.shared.documents import read_object, read_settings
from cockpit.parsers.shared.lines import LineParser, read_lines, read_whole_lines
from cockpit.parsers.shared.values import as_objects, as_text

_WIRE, _CONTEXT, _STATE = "wire.jsonl", "context.jsonl", "state.json"


class KimiParser(LineParser):
    name = "kimi"
    label = "Kimi Code"
    version = 2
    programs = ("kimi-code", "kimi")
    decoder = WireDecoder

    def roots(self, places: Places) -> list[Path]:
        stores = (("KIMI_CODE_HOME", ".kimi-code"), ("KIMI_SHARE_DIR", ".kimi"))
        return [places.store(variable, default) / "sessions" for variable, default in stores]

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        for session in subfolders(root, problems, 2):
            state = os.path.join(session, _STATE)
            agents = list(subfolders(os.path.join(session, "agents"), problems))
            older = [session, *subfolders(os.path.join(session, "subagents"), problems)]
            for folder in agents or older:
                wire, context = (os.path.join(folder, name) for name in (_WIRE, _CONTEXT))
                source = find_source(self.name, problems, wire, context, state)
                if source := source or find_source(self.name, problems, context, state):
                    yield source

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        if source.path.parent.parent.name == "agents":
            reading = super().read(source, cursor)
        else:
            reading = _read_older(source, cursor)
        reading.info = _describe(source, reading.info)
        reading.mark_subagent()
        return reading

    def resume_command(self, session: str, source: Source | None = None) -> list[str]:
        return ["kimi", "--session", session]


def _read_older(source: Source, cursor: Cursor | None) -> Reading:
    """Reads the log, which has times and outlives compaction; if it has no talk, the context."""
    context = source.path.with_name(_CONTEXT)
    if source.path != context:
        reading = read_lines(MessageLogDecoder, source, cursor)
        has_talk = any(isinstance(event, Prompt | Reply | Call) for event in reading.events)
        if has_talk or not reading.replaces:
            return reading
        reading.cursor = None
        if not os.path.isfile(context):
            return reading
    return read_whole_lines(ContextDecoder, replace(source, files=(str(context),)))


def _describe(source: Source, logged: SessionInfo) -> SessionInfo:
    state_file, own = Path(source.files[-1]), source.path.parent
    state, session = read_object(state_file), state_file.parent
    cwd = as_text(state.get("workDir") or state.get("cwd")) or logged.cwd
    cwd = cwd or _hashed_folder(session.parent)
    if own != session and own.name != "main":
        return SessionInfo(f"{session.name}-{own.name}", session.name, cwd, name=logged.name)
    title = as_text(state.get("title") or state.get("custom_title"))
    return SessionInfo(session.name, cwd=cwd, title=title)


def _hashed_folder(project: Path) -> str:
    known = as_objects(read_settings(project.parent.parent / "kimi.json").get("work_dirs"))
    for path in (as_text(entry.get("path")) for entry in known):
        if project.name.endswith(hashlib.md5(path.encode(), usedforsecurity=False).hexdigest()):
            return path
    return ""


PARSER = KimiParser()
