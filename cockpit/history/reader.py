"""One archived transcript as a sequence, of which only the pages in use are in memory."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Protocol

from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.history.archive import Archive, Session
from cockpit.model import Event

_PAGE_EVENTS = 32
_PAGES_KEPT = 16


class Events(Protocol):
    """A list of events will do."""

    def __len__(self) -> int: ...
    def __getitem__(self, position: int, /) -> Event | None: ...


class Pages:
    def __init__(self, archive: Archive, transcript: Session) -> None:
        self._length = transcript.length
        self._page = lru_cache(_PAGES_KEPT)(partial(_read_page, archive, transcript.transcript))

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, position: int) -> Event | None:
        """None if the archive has lost it since. Raises DamagedError."""
        page, offset = divmod(position, _PAGE_EVENTS)
        events = self._page(page)
        return events[offset] if offset < len(events) else None


class Family(Struct, frozen=True):
    """A session's transcripts, as they were archived at one moment."""

    members: tuple[Session, ...]  # its own first, then its subagents' in order

    @classmethod
    def load(cls, archive: Archive, agent: str, session_id: str) -> Family | None:
        condition = "session = ? AND agent = ? ORDER BY subagent != '', started, number"
        members = archive.select(condition, session_id, agent)
        return cls(tuple(members)) if members else None

    @property
    def session(self) -> Session:
        """A subagent stands in for a lost parent."""
        return self.members[0]

    def member(self, transcript: int) -> Session:
        """The session itself, unless `transcript` is one of its subagents'."""
        return next((one for one in self.members if one.transcript == transcript), self.session)


class Changes:
    """Tells whether any process has written the archive, at next to no cost."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._seen = self._version()

    def have_come(self) -> bool:
        """Since it was last asked."""
        before, self._seen = self._seen, self._version()
        return before != self._seen

    def _version(self) -> object:
        try:
            file = self._archive.paths.archive.stat()  # a repair replaces it
            return file.st_ino, self._archive.rows("PRAGMA data_version")
        except (CockpitError, OSError, sqlite3.Error):
            return None


def position_at(events: Events, moment: float) -> int:
    """About where the transcript was at that time."""
    low, high = 0, len(events) - 1
    while low < high:
        middle = (low + high + 1) // 2
        event = events[middle]
        low, high = (middle, high) if event and (event.time or 0) <= moment else (low, middle - 1)
    return low


def _read_page(archive: Archive, transcript: int, page: int) -> Sequence[Event]:
    return archive.events(transcript, page * _PAGE_EVENTS, (page + 1) * _PAGE_EVENTS)
