"""Sets a damaged archive aside, and saves what can still be read of it into a new one."""

from __future__ import annotations

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from cockpit.errors import CockpitError
from cockpit.history.chunks import unpack
from cockpit.history.database import damage_report
from cockpit.history.intake import Content
from cockpit.history.writer import Heading, Writer, open_writer
from cockpit.model import Event
from cockpit.paths import Paths
from cockpit.text.display import plural
from cockpit.workspace import Workspace

_MOST_ROWS_TRIED_IN_VAIN = 5000
_WAIT_FOR_READERS = 5
_HEADER_BYTES, _PAGE_COUNT_AT = 100, 28


def set_aside_archives(paths: Paths) -> list[Path]:
    return sorted(paths.data.glob("archive.damaged-*.db"))


def salvage(workspace: Workspace) -> str:
    """Repairs the archive, and says so in a sentence. The caller holds the lock."""
    archive = workspace.paths.archive
    report = damage_report(archive)
    # The report names the old file, so that a salvage that is killed goes on from it.
    report.touch(0o600)
    name = report.read_text() or f"archive.damaged-{time.time_ns()}.db"
    report.write_text(name)
    aside = archive.with_name(name)
    if not aside.exists():
        _set_aside(archive, aside)
    saved = 0
    with open_writer(workspace) as writer, suppress(sqlite3.DatabaseError), _opened(aside) as old:
        saved = _copy(old, writer)
    report.unlink()
    return f"The archive was damaged: {plural(saved, 'transcript')} saved, the old file is {aside}"


def _set_aside(archive: Path, aside: Path) -> None:
    """Windows moves no file that is open. A reader that sees the report lets go of it soon."""
    for suffix in ("-wal", "-shm", ""):
        deadline = time.monotonic() + _WAIT_FOR_READERS
        while os.path.exists(file := f"{archive}{suffix}"):
            try:
                os.replace(file, f"{aside}{suffix}")
            except PermissionError:
                if time.monotonic() > deadline:
                    raise CockpitError(
                        f"{archive} is damaged, and cannot be moved aside while it is open; close"
                        " cockpit's app and MCP servers, and run `cockpit index`"
                    ) from None
                time.sleep(0.05)


@contextmanager
def _opened(aside: Path) -> Iterator[sqlite3.Connection]:
    """A working copy with a sound header, so that the file set aside stays as it was."""
    copy = aside.with_name("archive.salvage.db")
    try:
        for suffix in ("", "-wal"):
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{aside}{suffix}", f"{copy}{suffix}")
        with closing(sqlite3.connect(":memory:")) as blank:
            blank.execute("CREATE TABLE any (thing)")
            header = blank.serialize()[:_HEADER_BYTES]
        with copy.open("r+b") as file:  # with no page count, SQLite takes the file's own size
            file.write(header[:_PAGE_COUNT_AT] + bytes(4) + header[_PAGE_COUNT_AT + 4 :])
        with closing(sqlite3.connect(copy)) as old:
            old.execute("PRAGMA writable_schema = ON")  # lets a file that was cut short be read
            yield old
    finally:
        for file_of_copy in aside.parent.glob(f"{copy.name}*"):
            file_of_copy.unlink()


def _copy(old: sqlite3.Connection, writer: Writer) -> int:
    for tombstone in _rows(old, "tombstones", "*"):
        writer.connection.execute("INSERT INTO tombstones VALUES (?, ?, ?, ?)", tombstone)
    chunks: dict[int, list[tuple[int, int]]] = {}
    for transcript, first, row in _rows(old, "chunks", "transcript, first, rowid"):
        chunks.setdefault(transcript, []).append((first, row))
    saved = 0
    for number, *fields in _rows(old, "transcripts", f"number, {_heading_columns(old)}"):
        with suppress(msgspec.DecodeError, TypeError):
            heading = msgspec.convert(msgspec.to_builtins(Heading.of_row(fields)), Heading)
            content = Content().extend(_events(old, sorted(chunks.get(number, []))))
            if content.chunks:
                writer.save(heading, content, None)
                saved += 1
    return saved


def _heading_columns(old: sqlite3.Connection) -> str:
    """The file may be of an earlier format, which lacks some."""
    present = {row[1] for row in old.execute("PRAGMA table_info(transcripts)")}
    blank = {"internal": "0", "moved_to": "'[]'"}
    return ", ".join(x if x in present else blank.get(x, "''") for x in Heading.__struct_fields__)


def _rows(old: sqlite3.Connection, table: str, columns: str) -> Iterator[Any]:
    """One at a time, stepping over those on damaged pages."""
    sql = f"SELECT rowid, {columns} FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT 1"
    last = misses = 0
    while misses < _MOST_ROWS_TRIED_IN_VAIN:
        try:
            found = old.execute(sql, (last,)).fetchone()
        except sqlite3.DatabaseError:
            last, misses = last + 1, misses + 1
            continue
        if found is None:
            return
        last, misses = max(found[0], last + 1), 0
        yield found[1:]


def _events(old: sqlite3.Connection, chunks: list[tuple[int, int]]) -> Iterator[Event]:
    for _, row in chunks:
        with suppress(sqlite3.DatabaseError, ValueError):
            yield from unpack(
                old.execute("SELECT events FROM chunks WHERE rowid = ?", (row,)).fetchone()[0]
            )
