"""Looks into another program's SQLite database without changing it or making it wait."""

from __future__ import annotations

import os
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, TypeVarTuple, cast

from cockpit.parsers.base import Source, UnreadableError, file_stamp, find_source
from cockpit.parsers.shared.documents import within_memory
from cockpit.parsers.shared.values import Json, as_time

if TYPE_CHECKING:
    from sqlite3 import Connection

Found = TypeVar("Found")
Arguments = TypeVarTuple("Arguments")
Stamp = tuple[str, str, float | None]  # a session, what changes with it, and when it last did
Stamper = Callable[["Connection", str], list[Stamp]]  # of the named session, or with "" of all

_BUSY_SECONDS = 0.25
_SETTLED_SECONDS = 2  # a younger file can change again without a new stamp
_last_found: dict[object, tuple[str, object]] = {}


def query(
    path: Path, look: Callable[[Connection, *Arguments], Found], *arguments: *Arguments
) -> Found:
    """What `look` finds in one snapshot. Raises OSError or UnreadableError."""
    import sqlite3

    if not path.is_file():
        path.stat()
        raise UnreadableError("not a regular file")
    try:
        if not _has_journal(path):
            # A plain read-only connection would take a lock, or leave -wal and -shm files behind.
            before = database_stamp(path)
            try:
                with _connected(path, "mode=ro&immutable=1") as db:
                    found = look(db, *arguments)
                if database_stamp(path) == before:
                    return found
            except sqlite3.Error:
                if database_stamp(path) == before:
                    raise
        with _connected(path, "mode=ro") as db:
            return look(db, *arguments)
    except sqlite3.Error as error:
        raise UnreadableError(str(error)) from None


def query_cached(
    path: Path, look: Callable[[Connection, *Arguments], Found], *arguments: *Arguments
) -> Found:
    """As `query`, and free until the database changes. The result is shared: do not change it."""
    key, stamp = (path, look, arguments), database_stamp(path)
    if (known := _last_found.get(key)) and known[0] == stamp:
        return cast(Found, known[1])
    is_settled = time.time() - _modified(path) > _SETTLED_SECONDS
    found = query(path, look, *arguments)
    _last_found[key] = (stamp if is_settled else "", found)
    return found


def find_sessions(agent: str, path: Path, stamper: Stamper, problems: list[str]) -> list[Source]:
    """A source for each session of a database, which may be absent or unreadable."""
    if not find_source(agent, problems, str(path)):
        return []
    try:
        return [_session_source(agent, path, stamp) for stamp in query_cached(path, stamper, "")]
    except (OSError, UnreadableError) as error:
        problems.append(f"{path}: {error}")
        return []


def session_rows(
    db: Connection, select: str, key: str, session: str, ending: str = ""
) -> list[Json]:
    """The rows that name the session in the column `key`, or with "" all rows.

    They are given by column name, for the columns differ from one version to the next.
    """
    if session:
        found = db.execute(f"{select} WHERE {key} = ? {ending}", [session])
    else:
        found = db.execute(f"{select} {ending}")
    names = [column[0] for column in found.description]
    return [
        {
            n: v.decode(errors="replace") if isinstance(v, bytes) else v
            for n, v in zip(names, row, strict=True)
        }
        for row in found
    ]


def columns(db: Connection, table: str, wanted: str) -> str:
    """Those of the wanted columns that the table has, for a SELECT. Empty without the table."""
    present = {name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", [table])}
    return ", ".join(name for name in wanted.split() if name in present)


def row_stamp(session: object, row: object, updated: object) -> Stamp:
    return str(session), f"{updated}:{zlib.crc32(repr(row).encode())}", as_time(updated)


def refreshed(source: Source, stamper: Stamper) -> Source | None:
    """One session as it is now, or None if it is gone. A busy database leaves it as it was."""
    try:
        stamps = query(source.path, stamper, source.part)
    except FileNotFoundError:
        return None
    except (OSError, UnreadableError):
        return source
    return _session_source(source.agent, source.path, stamps[0]) if stamps else None


def database_files(path: Path) -> tuple[str, str]:
    """The database and its write-ahead log, which may be all that a write changes."""
    return str(path), f"{path}-wal"


def database_stamp(path: Path) -> str:
    return "|".join(map(file_stamp, database_files(path)))


def _session_source(agent: str, path: Path, found: Stamp) -> Source:
    session, stamp, updated = found
    modified = updated or _modified(path)
    return Source(agent, f"{path}#{session}", database_files(path), stamp, modified, 0, session)


def _modified(path: Path) -> float:
    times = [0.0]
    for file in database_files(path):
        with suppress(OSError):
            times.append(os.path.getmtime(file))
    return max(times)


def _has_journal(path: Path) -> bool:
    """Whether a write is under way, or has not reached the main file yet."""
    for journal in (f"{path}-wal", f"{path}-journal"):
        with suppress(FileNotFoundError):
            if os.path.getsize(journal):
                return True
    return False


@contextmanager
def _connected(path: Path, options: str) -> Iterator[Connection]:
    import sqlite3

    address = path.absolute().as_uri()
    if not address.startswith("file:///"):  # SQLite takes a Windows share as a path, not a host
        address = address.replace("file://", "file:////", 1)
    uri = f"{address}?{options}"
    with within_memory(), closing(sqlite3.connect(uri, timeout=_BUSY_SECONDS, uri=True)) as db:
        db.text_factory = lambda data: data.decode(errors="replace")
        db.execute("BEGIN")
        yield db
