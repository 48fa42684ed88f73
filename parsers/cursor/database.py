"""The Cursor IDE's database. It holds sign-in tokens too, so every query names its keys."""

from __future__ import annotations

import re
import zlib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cockpit.parsers.base import Reading, Source, UnreadableError, subfolders
from cockpit.parsers.cursor.bubbles import read_bubbles
from cockpit.parsers.shared.caches import kept_briefly
from cockpit.parsers.shared.database import Stamp, query, query_cached
from cockpit.parsers.shared.documents import read_settings
from cockpit.parsers.shared.folders import path_of_uri
from cockpit.parsers.shared.values import as_list, as_objects, as_text, as_time, embedded_object

if TYPE_CHECKING:
    from sqlite3 import Connection

DATABASE = "state.vscdb"
_CHAT, _BUBBLE = "composerData:", "bubbleId:"
_RANGE = "FROM cursorDiskKV WHERE key >= ? AND key <= ?"
_VALUES = f"SELECT CAST(key AS TEXT), CAST(value AS TEXT) {_RANGE}"
_LAST_KEY = "\U0010ffff"
# A chat's row can be large, so it is checked and searched for its time, not parsed.
_CHATS = f"SELECT CAST(key AS TEXT), CAST(value AS BLOB) {_RANGE} AND value IS NOT NULL"
# A bubble that is written again gets a new rowid, which the index alone shows. The latest are
# checked as well, in case they are updated in place while a reply streams.
_BUBBLE_ROWS = f"SELECT count(*), total(rowid) {_RANGE}"
_LATEST_BUBBLES = f"""
SELECT CAST(value AS BLOB) FROM cursorDiskKV
WHERE rowid IN (SELECT rowid {_RANGE} ORDER BY rowid DESC LIMIT 3)
"""
_WORKSPACE_CHATS = "SELECT CAST(value AS TEXT) FROM ItemTable WHERE key = 'composer.composerData'"
_UPDATED = re.compile(rb'"(?:lastUpdatedAt|createdAt)": ?(\d{1,15})')


def read_chat(source: Source) -> Reading:
    ranges = ([_CHAT + source.part] * 2, _bubbles_of(source.part))
    chats, rows = query(source.path, lambda db: [db.execute(_VALUES, r).fetchall() for r in ranges])
    if not chats or not (chat := embedded_object(chats[0][1])):
        raise UnreadableError("the chat's row is missing or is not JSON")
    bubbles = {key.rpartition(":")[2]: embedded_object(value) for key, value in rows}
    reading = read_bubbles(source, chat, bubbles)
    workspaces = source.path.parents[1] / "workspaceStorage"
    reading.info.cwd = reading.info.cwd or _projects(workspaces).get(source.part, "")
    return reading


def _bubbles_of(chat: str) -> list[str]:
    return [f"{_BUBBLE}{chat}:", f"{_BUBBLE}{chat}:{_LAST_KEY}"]


def chat_stamps(db: Connection, only: str) -> list[Stamp]:
    """The stamps of the chats that have messages."""
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'cursorDiskKV'").fetchone():
        return []
    stamps = []
    for key, value in db.execute(_CHATS, [_CHAT + only, _CHAT + (only or _LAST_KEY)]):
        chat = key.removeprefix(_CHAT)
        count, rows = db.execute(_BUBBLE_ROWS, _bubbles_of(chat)).fetchone()
        if chat and (count or re.search(rb'"conversation": ?\[\s*\{', value)):
            check = zlib.crc32(value)
            for (bubble,) in db.execute(_LATEST_BUBBLES, _bubbles_of(chat)):
                check = zlib.crc32(bubble or b"", check)
            updated = as_time(max(map(int, _UPDATED.findall(value)), default=0))
            stamps.append((chat, f"{count}:{rows}:{check}", updated))
    return stamps


@kept_briefly
def _projects(workspaces: Path) -> dict[str, str]:
    """The folder of each chat. Each workspace has a small database that lists its own."""
    projects: dict[str, str] = {}
    for folder in map(Path, subfolders(workspaces, [])):
        about = read_settings(folder / "workspace.json")
        uri = as_text(about.get("folder")) or as_text(about.get("workspace")).rpartition("/")[0]
        with suppress(OSError, UnreadableError):
            chats = query_cached(folder / DATABASE, _listed_chats)
            projects |= dict.fromkeys(chats, path_of_uri(uri))
    return projects


def _listed_chats(db: Connection) -> set[str]:
    chats: list[Any] = []
    for (value,) in db.execute(_WORKSPACE_CHATS):
        listing = embedded_object(value)
        chats += [chat.get("composerId") for chat in as_objects(listing.get("allComposers"))]
        chats += as_list(listing.get("selectedComposerIds"))
    return set(map(as_text, chats))
