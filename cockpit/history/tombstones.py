"""What the person told cockpit to forget. Names are kept as hashes."""

from __future__ import annotations

import sqlite3
from hashlib import blake2b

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
    """Covers the sessions that meet all that is given."""
    names = [hashed(name) if name else "" for name in (session, folder_key(project))]
    connection.execute("INSERT INTO tombstones VALUES (?, ?, ?, ?)", (*names, since, until))


def is_buried(
    connection: sqlite3.Connection, session: str, project: str, started: float, updated: float
) -> bool:
    spellings = (folder_key(project), project, project_name(project))  # 0.1 wrote the last two
    found = connection.execute(
        """SELECT 1 FROM tombstones
        WHERE session IN ('', ?) AND project IN ('', ?, ?, ?) AND ? < until AND ? >= since""",
        (*map(hashed, (session, *spellings)), started, updated),
    )
    return found.fetchone() is not None
