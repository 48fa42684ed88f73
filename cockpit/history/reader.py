"""One archived transcript as a sequence, of which only the pages in use are in memory."""

from __future__ import annotations

from typing import Protocol

from msgspec import Raw, Struct

from cockpit.history.archive import Archive, Session
from cockpit.history.database import FILE_ERRORS
from cockpit.model import Event

_EVENTS_KEPT = 512


class Events(Protocol):
    """A list of events will do."""

    def __len__(self) -> int: ...
    def __getitem__(self, position: int, /) -> Event | None: ...


class Pages:
    """Keeps only the chunks in use, and decodes only the events that are asked for."""

    def __init__(self, archive: Archive, transcript: int, length: int = 0) -> None:
        self._archive, self._transcript, self._length = archive, transcript, length
        self._kept: dict[int, Raw | Event] = {}

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, position: int) -> Event | None:
        """None past the end, or if the archive has lost it since. Raises DamagedError."""
        if position not in (kept := self._kept):
            chunk = self._archive.chunk_at(self._transcript, position)
            kept = self._kept = {**chunk} if len(kept) > _EVENTS_KEPT else {**kept, **chunk}
        if isinstance(event := kept.get(position), Raw):
            event = kept[position] = self._archive.decoded(event)
        return event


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
        except FILE_ERRORS:
            return None


def position_at(events: Events, moment: float) -> int:
    """About where the transcript was at that time."""
    low, high = 0, len(events) - 1
    while low < high:
        middle = (low + high + 1) // 2
        event = events[middle]
        low, high = (middle, high) if event and (event.time or 0) <= moment else (low, middle - 1)
    return low
