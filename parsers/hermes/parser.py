"""Hermes: every session of a profile in one SQLite database. It keeps no request's size."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from cockpit.model import SessionInfo, TurnEnd
from cockpit.parsers.base import (
    Cursor,
    Parser,
    Places,
    Reading,
    Source,
    UnreadableError,
    subfolders,
)
from cockpit.parsers.hermes.messages import HermesDecoder, without_copies
from cockpit.parsers.shared.database import (
    Stamp,
    columns,
    find_sessions,
    query,
    refreshed,
    row_stamp,
    session_rows,
)
from cockpit.parsers.shared.values import Json, as_text, as_time, embedded_object

if TYPE_CHECKING:
    from sqlite3 import Connection

_ABOUT = "id source title cwd git_branch model_config parent_session_id ended_at"
_CHANGES = "SELECT session_id AS id, count(*), max(id), max(timestamp) AS updated {} FROM messages"


class HermesParser(Parser):
    name = "hermes"
    label = "Hermes"
    compact_command = "/compress"
    programs = ("hermes",)

    def roots(self, places: Places) -> list[Path]:
        return [places.store("HERMES_HOME", ".hermes"), *places.matching("~/AppData/Local/hermes")]

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        for folder in (str(root), *subfolders(root / "profiles", problems)):
            yield from find_sessions(self.name, Path(folder, "state.db"), _stamps, problems)

    def refresh(self, source: Source) -> Source | None:
        return refreshed(source, _stamps)

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        session, messages = query(source.path, _load, source.part)
        decoder = _decoder(source, session)
        reading = decoder.read(without_copies([row for row in messages if not _is_undone(row)]))
        reading.rewound = _decoder(source, session).read(filter(_is_undone, messages)).events
        if (ended := as_time(session.get("ended_at"))) and ended >= (decoder.time or 0):
            decoder.time = ended
            decoder.emit(TurnEnd(exited=True))
        return reading

    def resume_command(self, session: str, source: Source | None = None) -> list[str]:
        if source and source.path.parent.parent.name == "profiles":
            return ["hermes", "--profile", source.path.parent.name, "--resume", session]
        return ["hermes", "--resume", session]


def _decoder(source: Source, session: Json) -> HermesDecoder:
    cwd, title, branch = (as_text(session.get(key)) for key in ("cwd", "title", "git_branch"))
    decoder = HermesDecoder.fresh(source, SessionInfo(cwd=cwd, title=title, branch=branch))
    # A branch and the sequel to a compaction name a parent too, and are sessions of their own.
    parent = embedded_object(session.get("model_config")).get("_delegate_from")
    parent = parent or (session.get("source") == "subagent" and session.get("parent_session_id"))
    decoder.identify(source.part, as_text(parent))
    return decoder


def _is_undone(row: Json) -> bool:
    return row.get("active") == 0 and not row.get("compacted")


def _sessions(db: Connection, only: str) -> dict[str, Json]:
    """Each session's row. The oldest databases have only messages."""
    about = columns(db, "sessions", _ABOUT)
    found = session_rows(db, f"SELECT {about} FROM sessions", "id", only) if about else []
    return {str(row.get("id")): row for row in found}


def _stamps(db: Connection, only: str) -> list[Stamp]:
    sessions = _sessions(db, only)
    changes = _CHANGES.format(", total(active)" if columns(db, "messages", "active") else "")
    return [
        row_stamp(row["id"], (row, sessions.get(row["id"])), row["updated"])
        for row in session_rows(db, changes, "session_id", only, "GROUP BY session_id")
        if row["id"]
    ]


def _load(db: Connection, session: str) -> tuple[Json, list[Json]]:
    messages = session_rows(db, "SELECT * FROM messages", "session_id", session, "ORDER BY id")
    if not messages:
        raise UnreadableError("the session is no longer in the database")
    return _sessions(db, session).get(session, {}), messages


PARSER = HermesParser()
