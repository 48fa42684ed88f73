"""Writes the archive. There is one writer at a time, under a lock that dies with its process."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import msgspec

from cockpit.analysis import VERSION as ANALYSIS_VERSION
from cockpit.errors import CockpitError
from cockpit.files import make_private_folder
from cockpit.history.archive import REPLACED, REPLACED_BIT, Archive, decode_folders
from cockpit.history.database import open_for_writing
from cockpit.locks import FileLock
from cockpit.parsers.base import Source
from cockpit.paths import Paths
from cockpit.projects import folder_key, is_within, project_of
from cockpit.text.secrets import RULES_VERSION
from cockpit.workspace import Workspace

if TYPE_CHECKING:
    from cockpit.history.intake import Content

RULES = f"{RULES_VERSION}.{ANALYSIS_VERSION}"  # if it changes, all is derived again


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

    def beside(self, suffix: str) -> Heading:
        """The heading of its DIVERGED or REPLACED turns."""
        return msgspec.structs.replace(self, subagent=self.subagent + suffix)

    def row(self) -> tuple[object, ...]:
        return (*msgspec.structs.astuple(self)[:-1], msgspec.json.encode(self.moved_to).decode())


HEADING_COLUMNS = ", ".join(Heading.__struct_fields__)


class Held(msgspec.Struct, frozen=True):
    """A transcript that the archive has."""

    number: int
    checksum: int
    source: Source | None
    heading: Heading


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
    """A writer that rolls back what is uncommitted on an error. The caller holds the lock."""
    with closing(open_for_writing(workspace.paths.archive)) as connection, connection:
        yield Writer(workspace, connection)


class Writer:
    def __init__(self, workspace: Workspace, connection: sqlite3.Connection) -> None:
        self.workspace = workspace
        self.connection = connection
        self.archive = Archive(workspace.paths, connection)
        self.project_of = lru_cache(maxsize=None)(project_of)
        self._projects: dict[str, str] = {}  # by their keys, as they were first spelled

    def held(self, heading: Heading) -> Held | None:
        found = self.archive.rows(
            f"""SELECT number, checksum, source, {HEADING_COLUMNS} FROM transcripts
            WHERE session = ? AND agent = ? AND subagent = ?""",
            *(heading.session, heading.agent, heading.subagent),
        )
        for number, checksum, packed, *fields in found:
            source = packed and msgspec.msgpack.decode(packed, type=Source)
            return Held(number, checksum, source, Heading.of_row(fields))
        return None

    def host_of(self, source: Source) -> str:
        """Nothing tells which machine wrote the files under a configured root."""
        roots = map(os.path.expanduser, self.workspace.settings.history.roots)
        return "" if any(is_within(source.files[0], x) for x in roots) else self.workspace.host

    def save(
        self, heading: Heading, content: Content, source: Source | None, *, replaces: bool = True
    ) -> int:
        """Writes a transcript's events, whatever it had: see `absorb`. Returns its number."""
        execute, pack = self.connection.execute, msgspec.msgpack.encode
        heading = msgspec.structs.replace(heading, project=self._spelled(heading.project))
        hidden = REPLACED_BIT * heading.subagent.endswith(REPLACED)
        derived = (content.tally.events, RULES, pack(content.tally), pack(content.finder))
        values = (*heading.row(), hidden, content.checksum, *derived)
        ((number,),) = execute(
            f"""INSERT INTO transcripts
                ({HEADING_COLUMNS}, hidden, checksum, length, rules, tally, finder)
            VALUES ({", ".join("?" * len(values))}) ON CONFLICT (session, agent, subagent) DO UPDATE
            SET checksum = excluded.checksum, length = excluded.length, rules = excluded.rules,
                tally = excluded.tally, finder = excluded.finder RETURNING number""",
            values,
        ).fetchall()
        self.describe(number, heading, source)
        if replaces:
            for table in ("chunks", "files", "findings"):
                execute(f"DELETE FROM {table} WHERE transcript = ?", (number,))
            execute("DELETE FROM figures WHERE transcript = ? AND kind != 'waits'", (number,))
            # No earlier cursor fits the new events.
            execute("UPDATE sources SET cursor = NULL WHERE transcript = ?", (number,))
            execute(
                "UPDATE transcripts SET indexed = 0, index_context = 0 WHERE number = ?", (number,)
            )
        self._add(number, content)
        if not heading.subagent:
            self._add_waits(number, heading.session)
        return int(number)

    def describe(self, number: int, heading: Heading, source: Source | None) -> None:
        """Changes what is known of a transcript, and none of its events."""
        heading = msgspec.structs.replace(heading, project=self._spelled(heading.project))
        values = (*heading.row(), source and msgspec.msgpack.encode(source), number)
        self.connection.execute(
            f"""UPDATE transcripts SET ({HEADING_COLUMNS}, source) =
            ({"?, " * len(Heading.__struct_fields__)} coalesce(?, source)) WHERE number = ?""",
            values,
        )

    def set_mark(self, name: str, value: str) -> None:
        self.connection.execute("INSERT OR REPLACE INTO marks VALUES (?, ?)", (name, value))

    def _spelled(self, project: str) -> str:
        """One spelling for each project, so that totals and lists need not compare paths."""
        if not self._projects:
            known = self.archive.rows("SELECT DISTINCT project FROM transcripts ORDER BY 1")
            self._projects = {folder_key(root): root for (root,) in known}
        return self._projects.setdefault(folder_key(project), project)

    def _add(self, number: int, content: Content) -> None:
        insert = self.connection.executemany
        chunks = [(number, chunk.first, chunk.calls, chunk.events) for chunk in content.chunks]
        insert("INSERT INTO chunks VALUES (?, ?, ?, ?)", chunks)
        files = [(number, *file, position) for file, position in content.files.items()]
        insert("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)", files)
        insert("INSERT INTO findings VALUES (?, ?, ?)", [(number, *x) for x in content.findings])
        self._set_figure(number, "timesheet", content.timesheet)

    def _add_waits(self, number: int, session_id: str) -> None:
        """Those that the hook saw. Its state holds only the latest, and only for a month."""
        from cockpit.state.sessions import read_state  # not for a search that finds nothing new

        if (state := read_state(self.workspace.paths.state, session_id)) and state.waits:
            waits = {tuple(wait) for wait in state.waits if len(wait) == 3}
            waits.update(self.archive.waits(number))
            self._set_figure(number, "waits", sorted(waits))

    def _set_figure(self, number: int, kind: str, value: object) -> None:
        sql = "REPLACE INTO figures (transcript, kind, value) VALUES (?, ?, ?)"
        self.connection.execute(sql, (number, kind, msgspec.msgpack.encode(value)))
