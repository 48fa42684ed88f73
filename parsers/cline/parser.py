"""Cline: JSON documents that it rewrites on every change, from its command or its extension."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from cockpit.parsers.base import (
    Cursor,
    Parser,
    Places,
    Reading,
    Source,
    file_source,
    find_source,
    subfolders,
    walk,
)
from cockpit.parsers.cline.sessions import COMPACTION, MESSAGES, read_session
from cockpit.parsers.cline.tasks import CONVERSATION, SCREEN, read_task
from cockpit.parsers.installed import CLINE_EDITORS


class ClineParser(Parser):
    name = "cline"
    label = "Cline"
    programs = ("cline",)
    version = 2
    start_command = ("cline", "-i")

    def roots(self, places: Places) -> list[Path]:
        data = places.store("CLINE_DIR", ".cline") / "data"
        if places.environ.get("CLINE_DATA_DIR"):
            data = places.folder("CLINE_DATA_DIR", "")
        sessions = data / "sessions"
        if places.environ.get("CLINE_SESSION_DATA_DIR"):
            sessions = places.folder("CLINE_SESSION_DATA_DIR", "")
        editors = (folder for pattern in CLINE_EDITORS for folder in places.matching(pattern))
        return [sessions, data / "tasks", *(editor / "tasks" for editor in editors)]

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        for folder in subfolders(root, problems):
            if root.name == "tasks":
                files = (os.path.join(folder, name) for name in (CONVERSATION, SCREEN))
                if source := find_source(self.name, problems, *files):
                    yield source
            else:
                manifest = os.path.join(folder, f"{os.path.basename(folder)}.json")
                for path in walk(folder, (MESSAGES,), 0, problems):
                    compaction = path.removesuffix(MESSAGES) + COMPACTION
                    if source := file_source(self.name, path, manifest, compaction):
                        yield source

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        return read_task(source) if source.path.name == CONVERSATION else read_session(source)

    def resume_command(self, session: str, source: Source | None = None) -> list[str] | None:
        """A task of the extension reopens only there."""
        return None if source and source.path.name == CONVERSATION else ["cline", "--id", session]


PARSER = ClineParser()
