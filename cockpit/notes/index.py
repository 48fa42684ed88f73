"""Reads the SQLite index of all notes. It is derived from them, and can be deleted at any time.

The file is never changed, only replaced whole, so a reader takes no lock and waits for nobody.
"""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Callable, Collection
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from msgspec import DecodeError, msgpack

from cockpit import __version__
from cockpit.notes.matching.profile import Profile
from cockpit.notes.note import Note, Problem
from cockpit.notes.sources import Source
from cockpit.notes.survey import WATCHED_NOTES, Stamp, Watch, stamp_of
from cockpit.paths import Paths

# A release may change how words are split or secrets are found, so each builds its own index.
VERSION = f"{__version__}/3"
SURVEY_SECONDS = 15  # how long a hook trusts the watch over a large vault

_DAMAGE = (sqlite3.Error, DecodeError, TypeError, UnicodeError)  # TypeError: a row is missing

T = TypeVar("T")


class NoteIndex:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    @classmethod
    def open(cls, path: Path) -> NoteIndex | None:
        """None if there is no index of this version."""
        try:
            connection = sqlite3.connect(
                f"{path.absolute().as_uri()}?mode=ro&immutable=1", uri=True
            )
        except sqlite3.Error:
            return None
        with suppress(sqlite3.Error):
            if connection.execute("SELECT version FROM about").fetchone() == (VERSION,):
                return cls(connection)
        connection.close()
        return None

    def close(self) -> None:
        self.connection.close()

    def watch(self) -> Watch | None:
        """None while some files are still unread."""
        (packed,) = self.connection.execute("SELECT watch FROM about").fetchone()
        return msgpack.decode(packed, type=Watch) if packed else None

    def count(self) -> int:
        return int(self.connection.execute("SELECT files FROM about").fetchone()[0])

    def notes(self) -> list[Note]:
        rows = self.connection.execute("SELECT note FROM notes ORDER BY id")
        return [msgpack.decode(packed, type=Note) for (packed,) in rows]

    def problems(self) -> list[Problem]:
        rows = self.connection.execute("SELECT path, problem FROM files WHERE problem != ''")
        return [Problem(*row) for row in rows]

    def holders(self, terms: Collection[str]) -> dict[str, list[int]]:
        """For each term that some note has, the numbers of those notes."""
        marks = ",".join("?" * len(terms))
        rows = self.connection.execute(f"SELECT * FROM terms WHERE term IN ({marks})", [*terms])
        return {term: msgpack.decode(numbers) for term, numbers in rows}

    def audiences(self) -> list[tuple[str, str, list[int]]]:
        """The numbers of the notes, by their source and the project that they are confined to."""
        rows = self.connection.execute("SELECT source, project, notes FROM audiences")
        return [(source, project, msgpack.decode(numbers)) for source, project, numbers in rows]

    def profile(self, number: int) -> Profile:
        row = self.connection.execute("SELECT profile FROM notes WHERE id = ?", (number,))
        return msgpack.decode(row.fetchone()[0], type=Profile)

    def note(self, number: int) -> Note:
        row = self.connection.execute("SELECT note FROM notes WHERE id = ?", (number,))
        return msgpack.decode(row.fetchone()[0], type=Note)

    def is_current(self, note: Note) -> bool:
        row = self.connection.execute("SELECT stamp FROM files WHERE path = ?", (note.path,))
        return msgpack.decode(row.fetchone()[0], type=Stamp) == stamp_of(note.path)


def index_path(paths: Paths) -> Path:
    return paths.cache / "notes.db"


def consult(
    paths: Paths,
    sources: list[Source],
    question: Callable[[NoteIndex], T],
    *,
    patience: float | None = None,
    trust_watch: bool = False,
) -> T:
    """Put a question to an index that has taken in what changed. A damaged one is built again.

    With `patience`, reading notes stops after so many seconds, and the next call goes on.
    """
    path = index_path(paths)
    if trust_watch and (index := NoteIndex.open(path)):
        with closing(index), suppress(*_DAMAGE):
            if _watch_holds(index, path, sources):
                return question(index)
    from cockpit.notes.indexing import updated_index

    with suppress(*_DAMAGE), closing(updated_index(path, sources, patience)) as index:
        return question(index)
    with closing(updated_index(path, sources, patience, anew=True)) as index:
        return question(index)


def _watch_holds(index: NoteIndex, path: Path, sources: list[Source]) -> bool:
    if index.count() > WATCHED_NOTES:
        try:
            if not 0 <= time.time() - os.stat(path).st_mtime < SURVEY_SECONDS:
                return False
        except OSError:
            return False
    watch = index.watch()
    return watch is not None and watch.holds(sources)
