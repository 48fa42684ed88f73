"""Cursor: the IDE's database, a database for each chat of its command, and transcripts of both.

A chat can be in more than one. The IDE's is the fullest, and a transcript has no results.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from cockpit.model import Prompt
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
from cockpit.parsers.cursor.chats import ABOUT, STORE, read_store
from cockpit.parsers.cursor.database import DATABASE, chat_stamps, read_chat
from cockpit.parsers.cursor.transcripts import TRANSCRIPTS, read_transcript
from cockpit.parsers.shared.database import database_files, find_sessions, refreshed


class _Layout(Struct):
    """The roots of one home folder."""

    projects: Path
    chats: list[Path]
    databases: list[Path]

    def transcripts(self, problems: list[str]) -> dict[str, str]:
        """The chat of each file. The older .txt counts only where there is no .jsonl."""
        paths = [
            path
            for project in subfolders(self.projects, problems)
            for path in walk(os.path.join(project, TRANSCRIPTS), (".jsonl", ".txt"), 2, problems)
        ]
        as_lines = {Path(path).stem for path in paths if path.endswith(".jsonl")}
        return {
            p: Path(p).stem for p in paths if p.endswith(".jsonl") or Path(p).stem not in as_lines
        }


class CursorParser(Parser):
    name = "cursor"
    label = "Cursor"
    version = 2
    resumes_anywhere = False
    programs = ("cursor-agent",)
    records_compactions = False

    def __init__(self) -> None:
        self._layouts: dict[Path, _Layout] = {}  # that each root belongs to

    def roots(self, places: Places) -> list[Path]:
        chats = [places.store("CURSOR_CONFIG_DIR", ".cursor") / "chats"]
        if places.environ.get("XDG_CONFIG_HOME") or places.is_copy:
            chats.append(places.folder("XDG_CONFIG_HOME", ".config") / "cursor/chats")
        editors = (folder / "Cursor/User/globalStorage" for folder in places.application_folders())
        projects = places.store("CURSOR_DATA_DIR", ".cursor") / "projects"
        layout = _Layout(projects, chats, [editor / DATABASE for editor in editors])
        roots = [projects, *chats, *layout.databases]
        self._layouts |= dict.fromkeys(roots, layout)
        return roots

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        layout = self._layouts.get(root) or _Layout(root, [], [])
        if root.name == DATABASE:
            yield from find_sessions(self.name, root, chat_stamps, problems)
        elif root == layout.projects:
            if not (transcripts := layout.transcripts(problems)):
                return
            stores, taken = _stores(layout.chats, []), self._in_editor(layout)
            for path, chat in transcripts.items():
                files = (path, *stores.get(chat, ()))
                if chat not in taken and (source := file_source(self.name, *files)):
                    yield source
        elif stores := _stores([root], problems):
            taken = self._in_editor(layout) | set(layout.transcripts([]).values())
            for chat, files in stores.items():
                if chat not in taken and (source := find_source(self.name, problems, *files)):
                    yield source

    def refresh(self, source: Source) -> Source | None:
        return refreshed(source, chat_stamps) if source.part else super().refresh(source)

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        if source.part:
            return read_chat(source)
        if source.path.name == STORE:
            return read_store(source, source.path)
        if len(source.files) == 1:
            return read_transcript(source, cursor)
        return _read_fuller(source)

    def resume_command(self, session: str, source: Source | None = None) -> list[str] | None:
        """A chat of the IDE reopens only there."""
        return None if source and source.part else ["cursor-agent", "--resume", session]

    def _in_editor(self, layout: _Layout) -> set[str]:
        found = (find_sessions(self.name, path, chat_stamps, []) for path in layout.databases)
        return {source.part for sources in found for source in sources}


def _read_fuller(source: Source) -> Reading:
    """Reads a chat from its store, or from its transcript if the store has lost prompts."""
    transcript = read_transcript(source, None)
    transcript.cursor = None
    try:
        stored = read_store(source, Path(source.files[1]))
    except (OSError, UnreadableError):
        transcript.incomplete = True
        return transcript
    info = transcript.info
    info.cwd = stored.info.cwd or info.cwd
    info.title, info.branch = stored.info.title, stored.info.branch
    stored.info = info
    stored.mark_subagent()
    return stored if stored.events and _prompts(stored) >= _prompts(transcript) else transcript


def _stores(roots: list[Path], problems: list[str]) -> dict[str, tuple[str, ...]]:
    """The files of each chat of the command."""
    stores = (Path(folder, STORE) for root in roots for folder in subfolders(root, problems, 2))
    return {
        store.parent.name: (*database_files(store), str(store.with_name(ABOUT)))
        for store in stores
        if os.path.lexists(store)
    }


def _prompts(reading: Reading) -> int:
    return sum(isinstance(event, Prompt) for event in reading.events)


PARSER = CursorParser()
