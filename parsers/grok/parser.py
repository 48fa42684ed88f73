"""Grok Build: a folder per session, with a log of updates and small files that describe it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from cockpit.model import SessionInfo
from cockpit.parsers.base import Cursor, Places, Presence, Reading, Source, find_source, subfolders
from cockpit.parsers.grok.chat import ChatDecoder
from cockpit.parsers.grok.updates import SIGNALS, UpdateDecoder
from cockpit.parsers.shared.documents import read_object, read_optional, read_value
from cockpit.parsers.shared.lines import LineParser, read_whole_lines
from cockpit.parsers.shared.values import Json, as_objects, as_size, as_text, as_time, at

_UPDATES, _CHAT, _SUMMARY = "updates.jsonl", "chat_history.jsonl", "summary.json"
_ACTIVE = "active_sessions.json"


class GrokParser(LineParser):
    name = "grok"
    label = "Grok Build"
    version = 2
    start_command = ("grok",)
    programs = ("grok",)
    decoder = UpdateDecoder

    def roots(self, places: Places) -> list[Path]:
        return [_store(places) / "sessions"]

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        for folder in subfolders(root, problems, 2):
            beside = [os.path.join(folder, name) for name in (_SUMMARY, SIGNALS)]
            for name in (_UPDATES, _CHAT):  # the second is derived from the first
                if source := find_source(self.name, problems, os.path.join(folder, name), *beside):
                    yield source
                    break

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        summary = read_object(source.path.with_name(_SUMMARY))
        if source.path.name == _UPDATES:
            reading = super().read(source, cursor)
        else:
            reading = read_whole_lines(ChatDecoder, source)
            for event in reading.events:
                event.time = as_time(summary.get("updated_at"))
            if reading.events:
                reading.events[0].time = as_time(summary.get("created_at"))
        reading.info = _describe(source.path.parent, summary)
        reading.mark_subagent()
        return reading

    def resume_command(self, session: str, source: Source | None = None) -> list[str]:
        return ["grok", "--resume", session]

    def presence_folder(self, places: Places) -> Path | None:
        """Older versions keep no list, which does not mean that nothing runs."""
        return _store(places) if os.path.isfile(_store(places) / _ACTIVE) else None

    def running(self, places: Places) -> list[Presence]:
        return [
            Presence(
                session=session,
                pid=pid,
                status="unknown",
                started=as_time(entry.get("opened_at")),
                cwd=as_text(entry.get("cwd")),
            )
            for entry in as_objects(read_value(_store(places) / _ACTIVE))
            if (session := as_text(entry.get("session_id"))) and (pid := as_size(entry.get("pid")))
        ]


def _store(places: Places) -> Path:
    return places.store("GROK_HOME", ".grok")


def _describe(folder: Path, summary: Json) -> SessionInfo:
    decoded = unquote(folder.parent.name)
    info = SessionInfo(
        id=as_text(at(summary, "info", "id")) or folder.name,
        cwd=as_text(at(summary, "info", "cwd"))
        or read_optional(folder.parent / ".cwd").strip()
        or (decoded if decoded != folder.parent.name else ""),
        title=as_text(summary.get("generated_title") or summary.get("session_summary")),
        branch=as_text(summary.get("head_branch")),
    )
    if as_text(summary.get("session_kind")).startswith("subagent"):
        sessions = map(Path, subfolders(folder.parents[1], [], 2))
        parents = (s.name for s in sessions if os.path.isdir(s / "subagents" / folder.name))
        info.parent = as_text(summary.get("parent_session_id")) or next(parents, "")
        info.name = as_text(summary.get("agent_name"))
    return info


PARSER = GrokParser()
