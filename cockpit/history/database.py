"""The archive's SQLite file: its tables, its migrations and how it is opened."""

from __future__ import annotations

import os
import sqlite3
from pathlib import Path

from cockpit.errors import CockpitError
from cockpit.files import make_private_folder
from cockpit.projects import folder_key, is_within

# The archive is user data. A released migration is never edited: add another.
MIGRATIONS = (
    """
    CREATE TABLE transcripts (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        agent TEXT NOT NULL,
        session TEXT NOT NULL,
        subagent TEXT NOT NULL,              -- empty for the session's own transcript
        cwd TEXT NOT NULL,
        project TEXT NOT NULL,
        title TEXT NOT NULL,
        team TEXT NOT NULL,
        started REAL NOT NULL,
        updated REAL NOT NULL,
        length INTEGER NOT NULL,             -- in events
        hidden INTEGER NOT NULL DEFAULT 0,   -- its project was excluded later
        indexed INTEGER NOT NULL DEFAULT 0,  -- events that the search index holds
        index_context INTEGER NOT NULL DEFAULT 0,
        rules TEXT NOT NULL,                 -- versions of redaction and of what is derived
        source BLOB,                         -- null if imported
        tally BLOB NOT NULL,
        finder BLOB NOT NULL,
        UNIQUE (session, agent, subagent)
    );
    CREATE INDEX titles ON transcripts (title);  -- far less to scan than the rows
    CREATE TABLE chunks (
        transcript INTEGER NOT NULL REFERENCES transcripts ON DELETE CASCADE,
        first INTEGER NOT NULL,
        calls BLOB NOT NULL,                 -- a fingerprint of each call, to count copies once
        events BLOB NOT NULL,                -- MessagePack in zstd
        UNIQUE (transcript, first)
    );
    CREATE TABLE files (
        transcript INTEGER NOT NULL REFERENCES transcripts ON DELETE CASCADE,
        path TEXT NOT NULL,
        edited INTEGER NOT NULL,
        position INTEGER NOT NULL,
        PRIMARY KEY (transcript, path, edited)
    ) WITHOUT ROWID;
    CREATE TABLE fixes (
        transcript INTEGER NOT NULL REFERENCES transcripts ON DELETE CASCADE,
        signature TEXT NOT NULL,
        fix BLOB NOT NULL
    );
    CREATE INDEX fixes_by_signature ON fixes (signature);
    CREATE INDEX fixes_by_transcript ON fixes (transcript);
    CREATE TABLE sources (
        key TEXT PRIMARY KEY,                -- a hash, so that no path outlasts `forget`
        stamp TEXT NOT NULL,
        transcript INTEGER REFERENCES transcripts ON DELETE CASCADE,
        skipped INTEGER NOT NULL,
        verdict TEXT NOT NULL,               -- why it gave no session, if it gave none
        cursor BLOB
    );
    CREATE INDEX sources_by_transcript ON sources (transcript);
    CREATE TABLE tombstones (
        session TEXT NOT NULL,               -- hashes; empty for any
        project TEXT NOT NULL,
        since REAL NOT NULL,
        until REAL NOT NULL
    );
    CREATE TABLE marks (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    """,
    """
    ALTER TABLE transcripts ADD host TEXT NOT NULL DEFAULT '';  -- empty if it is unknown
    ALTER TABLE transcripts ADD branch TEXT NOT NULL DEFAULT '';
    ALTER TABLE transcripts ADD name TEXT NOT NULL DEFAULT '';
    ALTER TABLE transcripts ADD internal INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE transcripts ADD moved_to TEXT NOT NULL DEFAULT '[]';  -- folders, as JSON
    ALTER TABLE transcripts ADD checksum INTEGER NOT NULL DEFAULT 0;  -- of its events
    ALTER TABLE sources ADD lacks TEXT;  -- spans of its transcript, as JSON; null if unknown
    CREATE TABLE refusals (              -- sessions kept out, whose subagents are too
        session TEXT PRIMARY KEY,        -- a hash
        verdict TEXT NOT NULL
    );
    DROP TABLE fixes;
    CREATE TABLE findings (              -- failures, their fixes, and errors that do no harm
        transcript INTEGER NOT NULL REFERENCES transcripts ON DELETE CASCADE,
        signature TEXT NOT NULL,
        finding BLOB NOT NULL
    );
    CREATE INDEX findings_by_signature ON findings (signature);
    CREATE INDEX findings_by_transcript ON findings (transcript);
    CREATE TABLE figures (               -- for the overview and the errors that recur
        transcript INTEGER NOT NULL REFERENCES transcripts ON DELETE CASCADE,
        kind TEXT NOT NULL,              -- timesheet, waits, struggles or errors
        stamp TEXT NOT NULL DEFAULT '',  -- what it was worked out from
        value BLOB NOT NULL,
        UNIQUE (transcript, kind)
    );
    UPDATE sources SET lacks = '[]' WHERE transcript IS NOT NULL;
    UPDATE sources SET stamp = '' WHERE transcript IS NULL;  -- old copies may hold more
    UPDATE transcripts SET rules = '', started = max(0, min(started, 4e9)),
        updated = max(0, min(updated, 4e9));
    """,
)
# What every catch-up reads of each row, apart from the rows' large values. Any release keeps an
# index up without knowing of it, so these are no part of the format.
_SHORTCUTS = """
    CREATE INDEX IF NOT EXISTS upkeep
        ON transcripts (rules, hidden, indexed, length, updated, cwd, project);
    CREATE INDEX IF NOT EXISTS stamps ON sources (key, stamp, verdict);
"""
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_WITHOUT_LOCKS = "win32-none" if os.name == "nt" else "unix-none"
_NETWORK_FILE_SYSTEMS = "nfs cifs smb smbfs afpfs afs sshfs webdav 9p ceph glusterfs lustre gpfs"
FILE_ERRORS = (CockpitError, OSError, sqlite3.Error)  # of the person's files, and not of the code


class DamagedError(CockpitError):
    """The archive or the index is damaged. The next catch-up mends it."""


class UnwritableError(CockpitError):
    """The disk is full or the folder is read-only."""


class OutdatedError(CockpitError):
    """A newer cockpit has written the archive or the index since this one was installed."""


class Unshared(sqlite3.Connection):
    """Reads the last commit where no file can be made beside the archive, so none can write it."""


def open_for_reading(path: Path) -> sqlite3.Connection | None:
    """A connection that never waits. None until a writer has made or migrated the file."""
    if not path.exists():
        return None
    try:
        connection, version = _open(f"{path.as_uri()}?mode=ro")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise
        has_log = os.path.exists(f"{path}-wal") and os.path.getsize(f"{path}-wal") > 0
        how = f"mode=ro&vfs={_WITHOUT_LOCKS}" if has_log else "immutable=1"
        connection, version = _open(f"{path.as_uri()}?{how}", Unshared)
    if version == len(MIGRATIONS):
        return connection
    connection.close()
    return None


def open_for_writing(path: Path) -> sqlite3.Connection:
    """A connection to the file, made or migrated first. The caller holds the writer's lock."""
    make_private_folder(path.parent)
    if not path.exists():
        path.touch(0o600)
    connection, version = _open(path.as_uri())
    try:
        # A write-ahead log needs shared memory, which two machines cannot have.
        if version < len(MIGRATIONS) or _mark(connection, "device") != _device(path):
            mode = "DELETE" if is_on_network(path) else "WAL"
            connection.execute(f"PRAGMA journal_mode = {mode}")
        if connection.execute("PRAGMA journal_mode").fetchone() == ("wal",):
            connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA journal_size_limit = 4000000")
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            connection.executescript(f"BEGIN; {script} PRAGMA user_version = {number}; COMMIT;")
        connection.executescript(_SHORTCUTS)
        if _mark(connection, "device") != _device(path):
            with connection:
                connection.execute("REPLACE INTO marks VALUES ('device', ?)", (_device(path),))
    except BaseException:
        connection.close()
        raise
    return connection


def is_on_network(path: Path) -> bool:
    import psutil

    real = os.path.realpath(path)
    mounts = [x for x in psutil.disk_partitions(all=True) if is_within(real, x.mountpoint)]
    mount = max(reversed(mounts), key=lambda x: len(x.mountpoint), default=None)
    kind = mount.fstype.removeprefix("fuse.").rstrip("0123456789") if mount else ""
    return real.startswith("\\\\") or kind in _NETWORK_FILE_SYSTEMS.split()


def refuse_newer(connection: sqlite3.Connection) -> int:
    """Returns the archive's format, or raises OutdatedError if it is newer than ours."""
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise OutdatedError(
            f"the archive was written by a newer cockpit (format {version}, and this one reads"
            f" {len(MIGRATIONS)}); restart or upgrade this one. The archive is untouched"
        )
    return version


def is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE_CODES


def damage_report(archive: Path) -> Path:
    """The file that a reader leaves to ask the next writer for a repair."""
    return archive.with_suffix(".repair")


def _folder_key(path: str | None) -> str | None:
    return path and folder_key(path)


def _device(path: Path) -> str:
    """Changes when the archive moves, and is far cheaper to learn than its file system."""
    return str(path.stat().st_dev)


def _mark(connection: sqlite3.Connection, name: str) -> str:
    found = connection.execute("SELECT value FROM marks WHERE name = ?", (name,)).fetchone()
    return found[0] if found else ""


def _open(
    uri: str, kind: type[sqlite3.Connection] = sqlite3.Connection
) -> tuple[sqlite3.Connection, int]:
    connection = sqlite3.connect(uri, uri=True, timeout=5, check_same_thread=False, factory=kind)
    try:
        connection.create_function("folder_key", 1, _folder_key, deterministic=True)
        if kind is Unshared:  # which keeps the log's index in its own memory
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        return connection, refuse_newer(connection)
    except BaseException:
        connection.close()
        raise
