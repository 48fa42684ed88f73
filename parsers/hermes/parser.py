"""Hermes: every session of a profile in one SQLite database. It keeps no request's size."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from cockpit.model import TurnEnd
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
    rows,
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
        return refreshed(source, lambda db: _stamps(db, source.part))

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        session, messages = query(source.path, lambda db: _load(db, source.part))
        decoder = _decoder(source, session)
        reading = decoder.read(without_copies([row for row in messages if not _is_undone(row)]))
        reading.rewound = _decoder(source, session).read(filter(_is_undone, messages)).events
        if (ended := as_time(session.get("ended_at"))) and ended >= (decoder.time or 0):
            decoder.time = ended
            decoder.emit(TurnEnd(exited=True))
        return reading

    def resume_command(self, session: str, source: Source | None = None) -> list[str]:
        has_profile = source and source.path.parent.parent.name == "profiles"
        profile = ["--profile", source.path.parent.name] if source and has_profile else []
        return ["hermes", *profile, "--resume", session]


def _decoder(source: Source, session: Json) -> HermesDecoder:
    """A branch and the sequel to a compaction name a parent too, and are sessions of their own."""
    decoder = HermesDecoder.fresh(source)
    parent = embedded_object(session.get("model_config")).get("_delegate_from")
    parent = parent or (session.get("source") == "subagent" and session.get("parent_session_id"))
    decoder.identify(source.part, as_text(parent))
    info = decoder.info
    info.cwd, info.title, info.branch = (
        as_text(session.get(key)) for key in ("cwd", "title", "git_branch")
    )
    return decoder


def _is_undone(row: Json) -> bool:
    return row.get("active") == 0 and not row.get("compacted")


def _select(db: Connection, sql: str, key: str, only: str, ending: str = "") -> list[Json]:
    return (
        rows(db, f"{sql} WHERE {key} = ? {ending}", only) if only else rows(db, f"{sql} {ending}")
    )


def _sessions(db: Connection, only: str) -> dict[str, Json]:
    """The oldest databases have only messages."""
    about = columns(db, "sessions", _ABOUT)
    found = _select(db, f"SELECT {about} FROM sessions", "id", only) if about else []
    return {str(row.get("id")): row for row in found}


def _stamps(db: Connection, only: str = "") -> list[Stamp]:
    sessions = _sessions(db, only)
    changes = _CHANGES.format(", total(active)" if columns(db, "messages", "active") else "")
    return [
        row_stamp(row["id"], (row, sessions.get(row["id"])), row["updated"])
        for row in _select(db, changes, "session_id", only, "GROUP BY session_id")
        if row["id"]
    ]


def _load(db: Connection, session: str) -> tuple[Json, list[Json]]:
    if not (
        messages := _select(db, "SELECT * FROM messages", "session_id", session, "ORDER BY id")
    ):
        raise UnreadableError("the session is no longer in the database")
    return _sessions(db, session).get(session, {}), messages


PARSER = HermesParser()
