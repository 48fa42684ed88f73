"""Cursor: agent transcripts, which its command and its IDE both write, and the IDE's database."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cockpit.parsers.base import (
    Cursor,
    Parser,
    Places,
    Reading,
    Source,
    UnreadableError,
    file_source,
    find_source,
    subfolders,
    walk,
)
from cockpit.parsers.cursor import database
from cockpit.parsers.cursor.transcripts import TRANSCRIPTS, read_transcript


class CursorParser(Parser):
    name = "cursor"
    label = "Cursor"
    resumes_anywhere = False
    programs = ("cursor-agent",)
    records_compactions = False

    def __init__(self) -> None:
        self._databases: dict[Path, list[Path]] = {}  # of each folder of transcripts

    def roots(self, places: Places) -> list[Path]:
        projects = places.store("CURSOR_CONFIG_DIR", ".cursor") / "projects"
        self._databases[projects] = [
            folder / "Cursor/User/globalStorage" / database.NAME
            for folder in places.application_folders()
        ]
        return [projects, *self._databases[projects]]

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        if root.name != database.NAME:
            yield from self._transcripts(root, problems)
        elif find_source(self.name, problems, str(root)):
            try:
                yield from database.sources(self.name, root)
            except (OSError, UnreadableError) as error:
                problems.append(f"{root}: {error}")

    def refresh(self, source: Source) -> Source | None:
        return database.refresh(source) if source.part else super().refresh(source)

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        return database.read_chat(source) if source.part else read_transcript(source, cursor)

    def resume_command(self, session: str, source: Source | None = None) -> list[str] | None:
        """A chat of the IDE reopens only there."""
        return None if source and source.part else ["cursor-agent", "--resume", session]

    def _transcripts(self, root: Path, problems: list[str]) -> Iterator[Source]:
        """Those of chats that are not in the database too, which is fuller."""
        paths = [
            path
            for project in subfolders(root, problems)
            for path in walk(os.path.join(project, TRANSCRIPTS), (".jsonl", ".txt"), 2, problems)
        ]
        taken: set[str] = set()
        for path in self._databases.get(root, []) if paths else []:
            with suppress(OSError, UnreadableError):
                taken.update(source.part for source in database.sources(self.name, path))
        as_lines = {Path(path).stem for path in paths if path.endswith(".jsonl")}
        for file in paths:
            session, ending = os.path.splitext(os.path.basename(file))
            is_twin = session in taken or (ending == ".txt" and session in as_lines)
            if not is_twin and (source := file_source(self.name, file)):
                yield source


PARSER = CursorParser()
