"""opencode's database. Only `session`, `message` and `part` are read: others hold credentials."""

from __future__ import annotations

import zlib
from pathlib import Path
from typing import TYPE_CHECKING

from cockpit.parsers.base import Source, UnreadableError
from cockpit.parsers.shared.database import Stamp, query, refreshed, session_sources
from cockpit.parsers.shared.values import Json, as_time, embedded_object

if TYPE_CHECKING:
    from sqlite3 import Connection

# The counts come from an index. A row's time costs a page, so it is summed for the sessions that
# may be running; the end of every step dates the session itself.
_STAMPS = """
SELECT CAST(id AS TEXT), time_updated, title, directory, revert,
    (SELECT count(*) FROM message WHERE session_id = session.id),
    (SELECT count(*) FROM part WHERE session_id = session.id),
    CASE WHEN id IN (SELECT id FROM session ORDER BY time_updated DESC LIMIT 20) THEN
        (SELECT total(time_updated) FROM message WHERE session_id = session.id)
        + (SELECT total(time_updated) FROM part WHERE session_id = session.id)
    END
FROM session
"""
_SESSION = "SELECT parent_id, directory, title, revert FROM session WHERE id = ?"
_MESSAGES = """
SELECT id, time_created, CAST(data AS TEXT) FROM message WHERE session_id = ?
ORDER BY time_created, id
"""
_PARTS = "SELECT message_id, id, CAST(data AS TEXT) FROM part WHERE session_id = ? ORDER BY id"


def sources(agent: str, path: Path) -> list[Source]:
    return session_sources(agent, path, _stamps)


def refresh(source: Source) -> Source | None:
    return refreshed(source, lambda db: _stamps(db, source.part))


def load(source: Source) -> tuple[Json, list[Json]]:
    """The session and its messages, shaped as in the JSON tree."""
    session, rows, parts = query(
        source.path,
        lambda db: [db.execute(q, [source.part]).fetchall() for q in (_SESSION, _MESSAGES, _PARTS)],
    )
    if not session:
        raise UnreadableError("the session is no longer in the database")
    messages: dict[str, Json] = {
        key: {"time": {"created": created}} | embedded_object(data) | {"id": key, "parts": []}
        for key, created, data in rows
    }
    for message, key, data in parts:
        if message in messages:
            messages[message]["parts"].append(embedded_object(data) | {"id": key})
    parent, folder, title, revert = session[0]
    about = {"parentID": parent, "directory": folder, "title": title}
    return about | {"revert": embedded_object(revert)}, list(messages.values())


def _stamps(db: Connection, only: str = "") -> list[Stamp]:
    rows = db.execute(f"{_STAMPS} WHERE id = ?", [only]) if only else db.execute(_STAMPS)
    return [
        (row[0], f"{row[1]}:{zlib.crc32(repr(row).encode())}", as_time(row[1]))
        for row in rows
        if row[0]
    ]
