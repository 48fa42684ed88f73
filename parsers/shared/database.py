"""Looks into another program's SQLite database without changing it or making it wait."""

from __future__ import annotations

import os
import time
import zlib
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

from cockpit.parsers.base import Source, UnreadableError, file_stamp, find_source
from cockpit.parsers.shared.documents import within_memory
from cockpit.parsers.shared.values import Json, as_time

if TYPE_CHECKING:
    from sqlite3 import Connection

Found = TypeVar("Found")
Stamp = tuple[str, str, float | None]  # a session, what changes with it, and when it last did

_BUSY_SECONDS = 0.25
_SETTLED_SECONDS = 2  # a younger file can change again without a new stamp
_last_found: dict[tuple[Path, object], tuple[str, object]] = {}


def query(path: Path, look: Callable[[Connection], Found]) -> Found:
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
                found = _connected(path, "mode=ro&immutable=1", look)
                if database_stamp(path) == before:
                    return found
            except sqlite3.Error:
                if database_stamp(path) == before:
                    raise
        return _connected(path, "mode=ro", look)
    except sqlite3.Error as error:
        raise UnreadableError(str(error)) from None


def query_cached(path: Path, look: Callable[[Connection], Found]) -> Found:
    """As `query`, and free until the database changes. The result is shared: do not change it."""
    stamp = database_stamp(path)
    if (known := _last_found.get((path, look))) and known[0] == stamp:
        return cast(Found, known[1])
    is_settled = time.time() - _modified(path) > _SETTLED_SECONDS
    found = query(path, look)
    _last_found[path, look] = (stamp if is_settled else "", found)
    return found


def session_sources(
    agent: str, path: Path, look: Callable[[Connection], list[Stamp]]
) -> list[Source]:
    return [_session_source(agent, path, stamp) for stamp in query_cached(path, look)]


def find_sessions(
    agent: str, path: Path, look: Callable[[Connection], list[Stamp]], problems: list[str]
) -> list[Source]:
    """As `session_sources`, for a database that may be absent or unreadable."""
    try:
        return session_sources(agent, path, look) if find_source(agent, problems, str(path)) else []
    except (OSError, UnreadableError) as error:
        problems.append(f"{path}: {error}")
        return []


def rows(db: Connection, sql: str, *parameters: str) -> list[Json]:
    """By column name, for tables whose columns differ from one version to the next."""
    found = db.execute(sql, parameters)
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


def refreshed(source: Source, look: Callable[[Connection], list[Stamp]]) -> Source | None:
    """One session as it is now, or None if it is gone. A busy database leaves it as it was."""
    try:
        stamps = query(source.path, look)
    except FileNotFoundError:
        return None
    except (OSError, UnreadableError):
        return source
    return _session_source(source.agent, source.path, stamps[0]) if stamps else None


def database_files(path: Path) -> tuple[str, str]:
    """In WAL mode, a write changes the second alone."""
    return str(path), f"{path}-wal"


def database_stamp(path: Path) -> str:
    return "|".join(map(file_stamp, database_files(path)))


def _session_source(agent: str, path: Path, found: Stamp) -> Source:
    """Dated by its own rows, where they say."""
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


def _connected(path: Path, options: str, look: Callable[[Connection], Found]) -> Found:
    import sqlite3

    address = path.absolute().as_uri()
    if not address.startswith("file:///"):  # SQLite takes a Windows share as a path, not a host
        address = address.replace("file://", "file:////", 1)
    uri = f"{address}?{options}"
    with (
        within_memory(),
        closing(sqlite3.connect(uri, timeout=_BUSY_SECONDS, uri=True)) as connection,
    ):
        connection.text_factory = lambda data: data.decode(errors="replace")
        connection.execute("BEGIN")
        return look(connection)
