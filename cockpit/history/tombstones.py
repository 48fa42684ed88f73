"""What the person told cockpit to forget. Names are kept as hashes."""

from __future__ import annotations

import sqlite3
from hashlib import blake2b

from cockpit.projects import project_name

FOREVER = 1e18


def digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()


def add_tombstone(
    connection: sqlite3.Connection,
    session: str = "",
    project: str = "",
    since: float = 0,
    until: float = FOREVER,
) -> None:
    """Covers the sessions that meet all that is given. `project` is a path or a name."""
    names = [digest(name) if name else "" for name in (session, project)]
    connection.execute("INSERT INTO tombstones VALUES (?, ?, ?, ?)", (*names, since, until))


def is_buried(
    connection: sqlite3.Connection, session: str, project: str, started: float, updated: float
) -> bool:
    found = connection.execute(
        """SELECT 1 FROM tombstones
        WHERE session IN ('', ?) AND project IN ('', ?, ?) AND ? < until AND ? >= since""",
        (digest(session), digest(project), digest(project_name(project)), started, updated),
    )
    return found.fetchone() is not None
