"""Goose: every session in one SQLite database, or in older versions a file of JSON lines each."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from cockpit.parsers.base import (
    Cursor,
    Parser,
    Places,
    Reading,
    Source,
    UnreadableError,
    file_source,
    walk,
)
from cockpit.parsers.goose.messages import GooseDecoder
from cockpit.parsers.shared.database import (
    Stamp,
    columns,
    find_sessions,
    query,
    refreshed,
    row_stamp,
    session_rows,
)
from cockpit.parsers.shared.documents import read_settings
from cockpit.parsers.shared.lines import read_whole_lines
from cockpit.parsers.shared.values import Json, as_cost, as_size, total

if TYPE_CHECKING:
    from sqlite3 import Connection

_ROOT_VARIABLE, _WINDOW_SETTING = "GOOSE_PATH_ROOT", "GOOSE_CONTEXT_LIMIT"
_ABOUT = """id name description working_dir session_type parent_session_id model_config_json
input_tokens updated_at"""
# Rows are written anew, never changed in place, so the index alone shows a change.
_STAMPS = """
SELECT {}, (SELECT count(*) || ':' || max(id) FROM messages WHERE session_id = sessions.id) AS rows
FROM sessions
"""


class GooseParser(Parser):
    name = "goose"
    label = "Goose"
    start_command = ("goose", "run", "--interactive", "--text")
    programs = ("goose",)
    ids_repeat = True  # a date and a counter

    def roots(self, places: Places) -> list[Path]:
        if places.environ.get(_ROOT_VARIABLE):
            return [places.folder(_ROOT_VARIABLE, "") / "data/sessions"]
        stores = [places.folder("XDG_DATA_HOME", ".local/share") / "goose"]
        stores += places.matching("APPS/Block/goose/data") + places.matching("APPS/Block/goose")
        if places.is_copy and places.home.name == "goose":
            stores.append(places.home)
        return [store / "sessions" for store in stores]

    def discover(self, root: Path, problems: list[str]) -> Iterator[Source]:
        """The files stay behind, stale, when their sessions move to the database."""
        before = len(problems)
        sources = find_sessions(self.name, root / "sessions.db", _stamps, problems)
        yield from sources
        known = {source.part for source in sources}
        for path in walk(root, (".jsonl",), 0, problems) if len(problems) == before else ():
            if Path(path).stem not in known and (source := file_source(self.name, path)):
                yield source

    def refresh(self, source: Source) -> Source | None:
        return refreshed(source, _stamps) if source.part else super().refresh(source)

    def read(self, source: Source, cursor: Cursor | None = None) -> Reading:
        if not source.part:
            return read_whole_lines(GooseDecoder, source)
        records, ledger = query(source.path, _load, source.part)
        decoder = GooseDecoder.fresh(source)
        for row in ledger:
            request = total(row, "input_tokens"), total(row, "output_tokens")
            decoder.costs[request] = as_cost(row.get("cost"))
        return decoder.read(records)

    def resume_command(self, session: str, source: Source | None = None) -> list[str] | None:
        """Another machine's id, which import marks with @, would name some other session here."""
        return None if "@" in session else ["goose", "session", "--resume", "--session-id", session]

    def declared_window(self, model: str, places: Places, cwd: str) -> int:
        folders = [places.folder("XDG_CONFIG_HOME", ".config") / "goose"]
        if places.environ.get(_ROOT_VARIABLE):
            folders = [places.folder(_ROOT_VARIABLE, "") / "config"]
        folders += places.matching("APPS/Block/goose/config")
        settings = [places.environ, *(read_settings(folder / "config.yaml") for folder in folders)]
        return next(filter(None, (as_size(each.get(_WINDOW_SETTING)) for each in settings)), 0)


def _sessions(db: Connection, only: str) -> list[Json]:
    """The rows of the sessions that have messages."""
    select = _STAMPS.format(columns(db, "sessions", _ABOUT) or "id")
    return [row for row in session_rows(db, select, "id", only) if row["id"] and row["rows"]]


def _stamps(db: Connection, only: str) -> list[Stamp]:
    return [row_stamp(row["id"], row, row.get("updated_at")) for row in _sessions(db, only)]


def _load(db: Connection, session: str) -> tuple[list[Json], list[Json]]:
    """The session's row followed by its messages, and its requests."""
    if not (about := _sessions(db, session)):
        raise UnreadableError("the session is no longer in the database")

    def rows(table: str) -> list[Json]:
        return session_rows(db, f"SELECT * FROM {table}", "session_id", session, "ORDER BY id")

    has_ledger = columns(db, "usage_ledger", "cost")
    return about + rows("messages"), rows("usage_ledger") if has_ledger else []


PARSER = GooseParser()
