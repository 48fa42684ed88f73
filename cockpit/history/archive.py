"""Reads the archive. Safe to share between threads, and to keep open while others write."""

from __future__ import annotations

import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import msgspec

from cockpit.errors import CockpitError
from cockpit.history.chunks import decode_event, split
from cockpit.history.database import (
    DamagedError,
    Unshared,
    damage_report,
    is_damage,
    open_for_reading,
    refuse_newer,
)
from cockpit.model import Event, SessionInfo
from cockpit.parsers.base import Source
from cockpit.paths import Paths
from cockpit.projects import project_name

if TYPE_CHECKING:
    from cockpit.analysis.tally import Tally

# What stands beside a transcript is kept as one of its own, with these added to its `subagent`.
DIVERGED, REPLACED = "~diverged", "~replaced"
PARTS = ("", DIVERGED, REPLACED)
EXCLUDED_BIT, REPLACED_BIT = 1, 2  # of the column `hidden`
UNTITLED = "(no prompt)"
_COLUMNS = f"""session, agent, coalesce(nullif(title, ''), '{UNTITLED}'), cwd, project, started,
updated, subagent, team, number, length, tally, source, host, branch, name, internal,
moved_to"""  # as in Session
_IN_PROJECT = "(?1 IS NULL OR (subagent = '' AND folder_key(project) = folder_key(?1)))"
_CHUNKS_AT_ONCE = 64
_OPEN_FILES_STAY = os.name == "nt"  # they can be neither moved nor deleted


class Session(msgspec.Struct, frozen=True, dict=True):
    """An archived transcript: a session's own, unless `subagent` is set."""

    id: str
    agent: str
    title: str
    cwd: str
    project: str
    started: float
    updated: float
    subagent: str = ""
    team: str = ""
    transcript: int = 0  # its number in the archive
    length: int = 0  # in events
    packed_tally: bytes = b""
    source: Source | None = None  # where it was last read; the file may be gone
    host: str = ""  # the machine that it ran on; empty if that is unknown
    branch: str = ""  # these four as in SessionInfo
    name: str = ""
    internal: bool = False
    moved_to: tuple[str, ...] = ()

    @cached_property
    def tally(self) -> Tally:
        """Decoded at first use, since a search or a list of titles needs none."""
        from cockpit.analysis.tally import Tally

        try:
            return msgspec.msgpack.decode(self.packed_tally, type=Tally)
        except msgspec.DecodeError:  # none, or another version's until the next catch-up
            return Tally()

    @property
    def info(self) -> SessionInfo:
        return SessionInfo(self.id, cwd=self.cwd, title=self.title, branch=self.branch)

    @property
    def is_diverged(self) -> bool:
        """Whether it holds the turns that only another copy of its session has."""
        return self.subagent.endswith(DIVERGED)

    @property
    def other_host(self) -> str:
        """The machine that it came from, if it was imported and never read here."""
        return "" if self.source else self.host

    @property
    def place(self) -> str:
        """Its project's name, as `project@host` if it came from another machine."""
        return "@".join(filter(None, (project_name(self.project), self.other_host)))

    @property
    def short_id(self) -> str:
        """Enough of the id to find it by. Ids that begin with a time need more of their start."""
        is_uuid = len(self.id) == 36 and self.id[8::5][:4] == "----"
        return self.id[: 18 if self.id[14] == "7" else 8] if is_uuid else self.id


_decode_source = msgspec.msgpack.Decoder(Source).decode
_decode_waits = msgspec.msgpack.Decoder(list[tuple[float, float, float]]).decode
decode_folders = msgspec.json.Decoder(tuple[str, ...]).decode


class Archive:
    def __init__(self, paths: Paths, connection: sqlite3.Connection | None = None) -> None:
        """A writer passes its own `connection`, to see what it has not committed yet."""
        self.paths = paths
        self._file = paths.archive
        self._connection = connection
        self._is_borrowed = connection is not None
        self._inode = 0
        self._is_held = False
        self._lock = threading.RLock()

    def sessions(self, project: str | None = None, limit: int = -1) -> list[Session]:
        """The sessions of one project or of all, the latest first and without subagents."""
        condition = f"subagent = '' AND {_IN_PROJECT}"
        return self.select(f"{condition} ORDER BY updated DESC LIMIT ?2", project, limit)

    def latest(
        self,
        among: list[int] | None,
        since: float | None,
        until: float | None,
        limit: int = -1,
        *,
        titled: str = "",
    ) -> list[Session]:
        """The sessions that were active in a period, of the transcripts `among` or of all.

        `titled` is a lower-case word that the title must hold.
        """
        return self.select(
            """number IN (SELECT number FROM transcripts
                WHERE instr(lower(title), ?5))
            AND subagent = '' AND (?1 IS NULL OR number IN (SELECT value FROM json_each(?1)))
            AND updated >= ?2 AND (?3 IS NULL OR started < ?3) ORDER BY updated DESC LIMIT ?4""",
            *(None if among is None else str(among), since or 0, until, limit, titled),
        )

    def get(self, agent: str, session_id: str) -> Session | None:
        found = self.select("session = ? AND agent = ? AND subagent = ''", session_id, agent)
        return found[0] if found else None

    def find(
        self, id_or_prefix: str, project: str | None = None, *, with_hidden: bool = False
    ) -> Session:
        """The one session whose id starts so, or a subagent in its place. Raises CockpitError.

        With a `project`, only a session of its own counts, and no error tells of another's.
        """
        wanted = id_or_prefix.strip()
        condition = f"{_IN_PROJECT} AND lower(substr(session, 1, length(?2))) = lower(?2)"
        order = "ORDER BY subagent != '', updated DESC"
        family = self.select(
            f"{condition} {order}", project, wanted or None, with_hidden=with_hidden
        )
        firsts: dict[tuple[str, str], Session] = {}
        for member in family:
            firsts.setdefault((member.agent, member.id), member)
        found = list(firsts.values())
        found = [session for session in found if session.id == wanted][:1] or found
        if not found:
            none = "no session" if project is None else "no session of this repository"
            raise CockpitError(f"{none} has the id {wanted!r}; `cockpit sessions` lists them")
        if len(found) > 1:
            some = ", ".join(session.id for session in found[:3])
            raise CockpitError(f"{wanted!r} starts the ids of {len(found)} sessions: {some}")
        return found[0]

    def transcript(self, number: int) -> Session | None:
        found = self.select("number = ?", number)
        return found[0] if found else None

    def owner(self, transcript: int) -> Session | None:
        """The session that a transcript belongs to. A subagent stands in for a lost parent."""
        found = self.transcript(transcript)
        return self.get(found.agent, found.id) or found if found and found.subagent else found

    def subagents(self, session: Session) -> list[Session]:
        condition = "session = ? AND agent = ? AND subagent != '' ORDER BY started"
        return self.select(condition, session.id, session.agent)

    def replaced(self, transcript: Session) -> list[Event]:
        """The turns that a rewind or a rewrite took out of it."""
        name = transcript.subagent.removesuffix(REPLACED) + REPLACED
        condition = "session = ? AND agent = ? AND subagent = ?"
        found = self.select(condition, transcript.id, transcript.agent, name, with_hidden=True)
        return self.events(found[0].transcript) if found else []

    def events(self, transcript: int, start: int = 0, stop: int | None = None) -> list[Event]:
        return list(self.stream(transcript, start, stop))

    def stream(self, transcript: int, start: int = 0, stop: int | None = None) -> Iterator[Event]:
        """The same as `events`, a few chunks in memory at a time."""
        stop = 2**62 if stop is None else stop
        while start < stop:
            chunks = self.rows(
                """SELECT first, events FROM chunks WHERE transcript = ?1 AND first < ?3
                AND first >= (SELECT max(first) FROM chunks WHERE transcript = ?1 AND first <= ?2)
                ORDER BY first LIMIT ?4""",
                *(transcript, max(0, start), stop, _CHUNKS_AT_ONCE),
            )
            for first, data in chunks:
                events = self._split(data)
                yield from map(self.decoded, events[max(0, start - first) : stop - first])
                start = first + len(events)
            if len(chunks) < _CHUNKS_AT_ONCE:
                return

    def chunk_at(self, transcript: int, position: int) -> dict[int, msgspec.Raw]:
        """The event at `position` and those that are stored with it, by position and encoded."""
        sql = """SELECT first, events FROM chunks WHERE transcript = ? AND first <= ?
            ORDER BY first DESC LIMIT 1"""
        chunks = self.rows(sql, transcript, position)
        return {at: x for first, data in chunks for at, x in enumerate(self._split(data), first)}

    def decoded(self, event: msgspec.Raw) -> Event:
        try:
            return decode_event(event)
        except msgspec.DecodeError as error:
            raise self._damaged(error) from None

    def waits(self, transcript: int) -> list[tuple[float, float, float]]:
        """The waits for the person that the hook saw in a session, as in `State.waits`."""
        sql = "SELECT value FROM figures WHERE transcript = ? AND kind = 'waits'"
        return [wait for (kept,) in self.rows(sql, transcript) for wait in _decode_waits(kept)]

    def count(self) -> int:
        counts = self.rows("SELECT count(*) FROM transcripts WHERE subagent = '' AND NOT hidden")
        return counts[0][0] if counts else 0

    def folders(self) -> list[str]:
        """Where agents worked, and the roots of those projects."""
        sql = "SELECT cwd FROM transcripts UNION SELECT project FROM transcripts"
        return [folder for (folder,) in self.rows(sql)]

    def mark(self, name: str) -> str:
        found = self.rows("SELECT value FROM marks WHERE name = ?", name)
        return found[0][0] if found else ""

    def select(self, condition: str, *values: object, with_hidden: bool = False) -> list[Session]:
        """The transcripts that meet `condition`, which is SQL of ours. Data goes in `values`."""
        shown = "1" if with_hidden else "NOT hidden"
        sql = f"SELECT {_COLUMNS} FROM transcripts WHERE {shown} AND {condition}"
        return [_session(row) for row in self.rows(sql, *values)]

    def rows(self, sql: str, *values: object) -> list[Any]:
        """Runs a query. It gives no rows while there is no archive."""
        with self.held_open():
            return self._connection.execute(sql, values).fetchall() if self._connection else []

    @contextmanager
    def held_open(self) -> Iterator[None]:
        """Checks the file once for all queries meanwhile. Other threads wait."""
        with self._lock:
            if self._is_held:
                yield
                return
            try:
                self._is_held = True
                self._connected()
                yield
            except sqlite3.DatabaseError as error:
                if is_damage(error):
                    raise self._damaged(error) from None
                raise
            finally:
                self._is_held = False
                if self._must_let_go():
                    self.close()

    def close(self) -> None:
        if self._connection and not self._is_borrowed:
            self._connection.close()
            self._connection = None

    __del__ = close

    def awaits_migration(self) -> bool:
        """Whether the file is of an older format, and so reads as empty."""
        with self._lock:
            try:
                return self._connected() is None and self._file.stat().st_size > 4096
            except (OSError, sqlite3.Error):
                return False

    def _connected(self) -> sqlite3.Connection | None:
        if not self._is_borrowed:
            try:
                inode = os.stat(self._file).st_ino  # a repair replaces the file
            except OSError:
                inode = 0
            if self._connection is None or inode != self._inode:
                self.close()
                self._connection, self._inode = open_for_reading(self._file), inode
            else:
                refuse_newer(self._connection)
        return self._connection

    def _must_let_go(self) -> bool:
        """Without locks it would miss a later writer, and on Windows it would stop a repair."""
        return isinstance(self._connection, Unshared) or (
            _OPEN_FILES_STAY and damage_report(self._file).exists()
        )

    def _split(self, data: bytes) -> list[msgspec.Raw]:
        try:
            return split(data)
        except ValueError as error:
            raise self._damaged(error) from None

    def _damaged(self, cause: Exception) -> DamagedError:
        with suppress(OSError):
            damage_report(self._file).touch(0o600)
        if _OPEN_FILES_STAY:
            with self._lock:
                self.close()
        return DamagedError(f"the archive is damaged ({cause}); `cockpit index` repairs it")


def _session(row: Sequence[Any]) -> Session:
    source, host, branch, name, internal, moved_to = row[12:]
    rest = (source and _decode_source(source), host, branch, name, bool(internal))
    fields: Sequence[Any] = (*row[:12], *rest, decode_folders(moved_to))
    return Session(*fields)
