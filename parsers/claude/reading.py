"""Reads Claude Code's transcripts with the small files beside them, and its running sessions."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from cockpit.model import Call, Prompt
from cockpit.parsers.base import Cursor, Presence, Reading, Source, walk
from cockpit.parsers.claude.places import COWORK
from cockpit.parsers.claude.rows import RowDecoder
from cockpit.parsers.shared.documents import read_object
from cockpit.parsers.shared.folders import folder_named
from cockpit.parsers.shared.lines import read_lines
from cockpit.parsers.shared.values import as_int, as_text, as_time

_STATUSES: dict[str, Literal["waiting", "working", "idle"]] = {
    "busy": "working",
    "idle": "idle",
    "waiting": "waiting",
}


def read_transcript(source: Source, cursor: Cursor | None) -> Reading:
    reading = read_lines(RowDecoder, source, cursor)
    is_at_work = any(isinstance(event, Prompt | Call) for event in reading.events)
    if reading.info.parent and reading.replaces and not is_at_work:  # a warm-up, with no task
        reading.events, reading.cursor = [], None
    elif reading.info.parent:
        about = read_object(source.path.with_suffix(".meta.json"))
        name = about.get("name") or about.get("description") or about.get("agentType")
        reading.info.name = as_text(name)
    elif reading.info.id:
        reading.info.cwd = reading.info.cwd or folder_named(source.path.parent.name)
        if COWORK in source.path.parts:
            task = read_object(source.path.parents[3].with_suffix(".json"))
            reading.info.title = as_text(task.get("title")) or reading.info.title
    return reading


def read_running(folder: Path) -> list[Presence]:
    files = walk(folder, (".json",), 0, [])  # never the keys beside them
    return [
        Presence(
            session=session,
            pid=pid,
            status=_STATUSES.get(as_text(entry.get("status")), "unknown"),
            since=as_time(entry.get("statusUpdatedAt") or entry.get("updatedAt")),
            started=as_time(entry.get("startedAt")),
            cwd=as_text(entry.get("cwd")),
            title=as_text(entry.get("name")),
            waiting_for=as_text(entry.get("waitingFor")),
        )
        for entry in (read_object(Path(file)) for file in files)
        if (session := as_text(entry.get("sessionId"))) and (pid := as_int(entry.get("pid")))
    ]
