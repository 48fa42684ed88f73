"""What the person told cockpit to forget. Names are kept as hashes."""

from __future__ import annotations

import sqlite3
from contextlib import closing, suppress
from hashlib import blake2b

from cockpit.errors import CockpitError
from cockpit.history.database import open_for_reading
from cockpit.paths import Paths
from cockpit.projects import folder_key, project_name

FOREVER = 1e18


def hashed(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()


def add_tombstone(
    connection: sqlite3.Connection,
    session: str = "",
    project: str = "",
    since: float = 0,
    until: float = FOREVER,
) -> None:
    """Keeps out for good the sessions that meet all that is given."""
    names = [hashed(name) if name else "" for name in (session, folder_key(project))]
    connection.execute("INSERT INTO tombstones VALUES (?, ?, ?, ?)", (*names, since, until))


def has_tombstone(
    connection: sqlite3.Connection, session: str, project: str, started: float, updated: float
) -> bool:
    spellings = (folder_key(project), project, project_name(project))  # 0.1 wrote the last two
    found = connection.execute(
        """SELECT 1 FROM tombstones
        WHERE session IN ('', ?) AND project IN ('', ?, ?, ?) AND ? < until AND ? >= since""",
        (*map(hashed, (session, *spellings)), started, updated),
    )
    return found.fetchone() is not None


def is_forgotten(paths: Paths, session: str, project: str, started: float, updated: float) -> bool:
    """As `has_tombstone`, for a reader. False while the archive cannot be read."""
    with suppress(sqlite3.Error, CockpitError):  # for the indexer and doctor to report
        if connection := open_for_reading(paths.archive):
            with closing(connection):
                return has_tombstone(connection, session, project, started, updated)
    return False
