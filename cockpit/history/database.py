"""The archive's SQLite file: its tables, its migrations and how it is opened."""

from __future__ import annotations

import os
import sqlite3
from pathlib import Path

from cockpit.errors import CockpitError
from cockpit.files import make_private_folder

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
    """,
)
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class DamagedError(CockpitError):
    """The archive or the index is damaged. The next catch-up mends it."""


class UnwritableError(CockpitError):
    """The disk is full or the folder is read-only."""


def open_for_reading(path: Path) -> sqlite3.Connection | None:
    """None until a writer has made or migrated the file. A reader never waits for a writer."""
    if not path.exists():
        return None
    try:
        connection, version = _open(f"{path.as_uri()}?mode=ro")
    except sqlite3.OperationalError:
        if os.access(path.parent, os.W_OK):
            raise
        # WAL needs a shared file beside the archive, which a read-only folder cannot hold.
        connection, version = _open(f"{path.as_uri()}?immutable=1")
    if version == len(MIGRATIONS):
        return connection
    connection.close()
    return None


def open_for_writing(path: Path) -> sqlite3.Connection:
    """The caller holds the writer's lock."""
    make_private_folder(path.parent)
    if not path.exists():
        path.touch(0o600)
    connection, version = _open(path.as_uri())
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA journal_size_limit = 4000000")
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        connection.executescript(f"BEGIN; {script} PRAGMA user_version = {number}; COMMIT;")
    return connection


def is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE_CODES


def damage_report(archive: Path) -> Path:
    """A reader leaves this file to ask the next writer for a repair."""
    return archive.with_suffix(".repair")


def _open(uri: str) -> tuple[sqlite3.Connection, int]:
    connection = sqlite3.connect(uri, uri=True, timeout=5, check_same_thread=False)
    try:
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            raise CockpitError(
                f"the archive was written by a newer cockpit (format {version}, and this one"
                f" reads {len(MIGRATIONS)}); upgrade cockpit. The archive is untouched"
            )
    except BaseException:
        connection.close()
        raise
    return connection, version
