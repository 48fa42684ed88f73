"""opencode's database. Only the tables of sessions are read: others hold credentials.

Version 1 has `session`, `message` and `part`. Version 2 has `session_v2` and `session_message`,
and keeps the older tables beside them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from cockpit.parsers.base import UnreadableError
from cockpit.parsers.opencode.version2 import as_version_1
from cockpit.parsers.shared.database import Stamp, columns, row_stamp, session_rows
from cockpit.parsers.shared.values import Json, embedded_object

if TYPE_CHECKING:
    from sqlite3 import Connection

_SESSION_TABLES = ("session", "session_v2")  # the later wins
_ABOUT = "id parent_id directory title revert time_updated"
# The count comes from an index. A row's time costs a page, so it is summed for the sessions that
# may be running; the end of every step dates the session itself.
_CHANGES = """,
(SELECT count(*) FROM {table} WHERE session_id = s.id) || ':' ||
CASE WHEN s.id IN (SELECT id FROM {sessions} ORDER BY time_updated DESC LIMIT 20)
    THEN (SELECT total(time_updated) FROM {table} WHERE session_id = s.id) ELSE ''
END AS {table}
"""


def stamps(db: Connection, only: str) -> list[Stamp]:
    if not any(columns(db, table, "time_updated") for table in _SESSION_TABLES):
        raise UnreadableError("no table of sessions")
    return [row_stamp(key, row, row["time_updated"]) for key, row in _sessions(db, only).items()]


def load(db: Connection, key: str) -> tuple[Json, list[Json]]:
    """A session and its messages, shaped as in the JSON tree."""
    if not (session := _sessions(db, key).get(key)):
        raise UnreadableError("the session is no longer in the database")

    def rows(table: str, order: str) -> list[Json]:
        return session_rows(db, f"SELECT * FROM {table}", "session_id", key, f"ORDER BY {order}")

    about = {"parentID": session.get("parent_id"), "revert": embedded_object(session.get("revert"))}
    older, newer = (_has_rows(session, table) for table in ("message", "session_message"))
    if newer and (session["table"] == "session_v2" or not older):
        found = rows("session_message", columns(db, "session_message", "seq time_created id"))
        converted = [m for row in found for m in as_version_1(row.get("type"), _message(row))]
        return session | about, converted
    if not older:
        return session | about, []
    messages = {row["id"]: _message(row) for row in rows("message", "time_created, id")}
    for row in rows("part", "id"):
        if message := messages.get(row.get("message_id")):
            message["parts"].append(embedded_object(row.get("data")) | {"id": row["id"]})
    return session | about, list(messages.values())


def _has_rows(session: Json, table: str) -> bool:
    return not session.get(table, "0:").startswith("0:")


def _message(row: Json) -> Json:
    dated = {"time": {"created": row.get("time_created")}}
    return dated | embedded_object(row.get("data")) | {"id": row.get("id"), "parts": []}


def _sessions(db: Connection, only: str) -> dict[str, Json]:
    """Each session's row, with a column for each table of messages that changes with those."""
    tables = [
        table
        for table in ("message", "part", "session_message")
        if "," in columns(db, table, "session_id time_updated")
    ]
    found: dict[str, Json] = {}
    for sessions in _SESSION_TABLES:
        if "time_updated" in (about := columns(db, sessions, _ABOUT)):
            changes = "".join(_CHANGES.format(table=table, sessions=sessions) for table in tables)
            listed = session_rows(db, f"SELECT {about}{changes} FROM {sessions} AS s", "id", only)
            found |= {str(row["id"]): row | {"table": sessions} for row in listed if row.get("id")}
    return found
