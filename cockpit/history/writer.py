"""Writes the archive. There is one writer at a time, under a lock that dies with its process."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import lru_cache
from typing import Any

import msgspec

from cockpit.errors import CockpitError
from cockpit.files import make_private_folder
from cockpit.history.archive import Archive, decode_folders
from cockpit.history.database import open_for_writing
from cockpit.history.discovery import is_excluded
from cockpit.history.intake import RULES, Content
from cockpit.history.tombstones import is_buried
from cockpit.locks import FileLock
from cockpit.parsers.base import Source
from cockpit.paths import Paths
from cockpit.projects import project_of
from cockpit.workspace import Workspace


class BusyError(CockpitError):
    """Another process is writing the archive."""


class Heading(msgspec.Struct, frozen=True):
    """What is known of a transcript apart from its events. Exports hold these fields by name."""

    agent: str
    session: str
    subagent: str
    cwd: str
    project: str
    title: str
    team: str
    started: float
    updated: float
    host: str = ""
    branch: str = ""
    name: str = ""
    internal: bool = False
    moved_to: tuple[str, ...] = ()

    @classmethod
    def of_row(cls, row: Sequence[Any]) -> Heading:
        """From the values of HEADING_COLUMNS."""
        fields: Sequence[Any] = (*row[:-2], bool(row[-2]), decode_folders(row[-1]))
        return cls(*fields)

    def row(self) -> tuple[object, ...]:
        return (*msgspec.structs.astuple(self)[:-1], msgspec.json.encode(self.moved_to).decode())


HEADING_COLUMNS = ", ".join(Heading.__struct_fields__)


@contextmanager
def writer_lock(paths: Paths, wait: float) -> Iterator[None]:
    make_private_folder(paths.data)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(paths.archive.with_suffix(".lock"), wait))
        except TimeoutError:
            raise BusyError("another cockpit is indexing; try again when it is done") from None
        stack.callback(os.umask, os.umask(0o077))  # Tantivy takes no mode for its files
        yield


@contextmanager
def open_writer(workspace: Workspace) -> Iterator[Writer]:
    """The caller holds the lock. What is not committed when an error comes is rolled back."""
    with closing(open_for_writing(workspace.paths.archive)) as connection, connection:
        yield Writer(workspace, connection)


class Writer:
    def __init__(self, workspace: Workspace, connection: sqlite3.Connection) -> None:
        self.workspace = workspace
        self.connection = connection
        self.archive = Archive(workspace.paths, connection)
        self.project_of = lru_cache(maxsize=None)(project_of)

    def exclusion_reason(self, heading: Heading) -> str:
        """Why the transcript must not be kept, if it must not."""
        if is_excluded(self.workspace, heading.cwd, heading.project):
            return "excluded"
        about = (heading.session, heading.project, heading.started, heading.updated)
        return "forgotten" if is_buried(self.connection, *about) else ""

    def held(self, heading: Heading) -> tuple[int, float, int] | None:
        """The number, last time and length of the archived copy."""
        found = self.archive.rows(
            """SELECT number, updated, length FROM transcripts
            WHERE session = ? AND agent = ? AND subagent = ?""",
            *(heading.session, heading.agent, heading.subagent),
        )
        return found[0] if found else None

    def save(
        self, heading: Heading, content: Content, source: Source | None, *, replaces: bool = True
    ) -> int:
        """Returns the transcript's number."""
        execute, pack = self.connection.execute, msgspec.msgpack.encode
        derived = (content.tally.events, RULES, pack(content.tally), pack(content.finder))
        values = (*heading.row(), *derived, source and pack(source))
        execute(
            f"""INSERT INTO transcripts ({HEADING_COLUMNS}, length, rules, tally, finder, source)
            VALUES ({", ".join("?" * len(values))}) ON CONFLICT (session, agent, subagent) DO UPDATE
            SET cwd = excluded.cwd, title = excluded.title,
                project = CASE WHEN cwd = excluded.cwd THEN project ELSE excluded.project END,
                team = coalesce(nullif(excluded.team, ''), team), started = excluded.started,
                updated = excluded.updated, length = excluded.length, rules = excluded.rules,
                tally = excluded.tally, finder = excluded.finder,
                host = excluded.host, branch = excluded.branch, name = excluded.name,
                internal = excluded.internal, moved_to = excluded.moved_to,
                source = coalesce(excluded.source, source)""",
            values,
        )
        held = self.held(heading)
        assert held
        number = held[0]
        if replaces:
            for table in ("chunks", "files", "fixes"):
                execute(f"DELETE FROM {table} WHERE transcript = ?", (number,))
            # No earlier cursor fits the new events.
            execute("UPDATE sources SET cursor = NULL WHERE transcript = ?", (number,))
            execute(
                "UPDATE transcripts SET indexed = 0, index_context = 0 WHERE number = ?", (number,)
            )
        self._add(number, content)
        return number

    def set_mark(self, name: str, value: str) -> None:
        self.connection.execute("INSERT OR REPLACE INTO marks VALUES (?, ?)", (name, value))

    def _add(self, number: int, content: Content) -> None:
        insert = self.connection.executemany
        chunks = [(number, chunk.first, chunk.calls, chunk.events) for chunk in content.chunks]
        insert("INSERT INTO chunks VALUES (?, ?, ?, ?)", chunks)
        files = [(number, *file, position) for file, position in content.files.items()]
        insert("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)", files)
        insert("INSERT INTO fixes VALUES (?, ?, ?)", [(number, *fix) for fix in content.fixes])
