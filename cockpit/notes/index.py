"""Reads the SQLite index of all notes. It is derived from them, and can be deleted at any time.

The file is never changed, only replaced whole, so a reader takes no lock and waits for nobody.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from msgspec import msgpack

from cockpit import __version__
from cockpit.notes.matching.profile import Profile
from cockpit.notes.note import Note, Problem
from cockpit.notes.survey import Stamp, Watch, stamp_of

# A release may change how words are split or secrets are found, so each builds its own index.
VERSION = f"{__version__}/4"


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
        """What shows a change in the vaults. None while some files are still unread."""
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
