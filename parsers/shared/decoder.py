"""Turns a transcript's records into events, in one pass or in several."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, Generic, Self, TypeVar, cast

from msgspec import Struct

from cockpit.model import Event, Interrupt, Prompt, Reply, Result, SessionInfo, Thought
from cockpit.parsers.base import Reading, Source
from cockpit.parsers.shared.values import WRAPPER_TAGS, Json, picture_count, without_tags
from cockpit.text.display import clip_middle

# Four times what is kept, so that a secret cut in two here is dropped after redaction.
OUTPUT_LIMIT = 4 * 65_536
REMEMBERED = 64  # how many records a state keeps the ids of
_MOST_PARALLEL_CALLS = 256

Speech = type[Prompt] | type[Reply] | type[Thought]
State = TypeVar("State", bound=Struct)


class NoState(Struct):
    """For a decoder that needs nothing from one record to the next pass."""


class RewoundError(Exception):
    """A record undoes history from before the cursor, so the file must be read whole."""


class Decoder(ABC, Generic[State]):
    """One pass over new records. Only `state` and `info` last until the next pass."""

    state_type: ClassVar[type[Struct]] = NoState

    def __init__(self, source: Source, state: State, info: SessionInfo, *, whole: bool) -> None:
        self.source = source
        self.state = state
        self.info = info
        self.whole = whole
        self.events: list[Event] = []
        self.rewound: list[Event] = []
        self.skipped = 0
        self.incomplete = False
        self.time: float | None = None  # both are given to each event that is emitted
        self.subagent = ""
        self.begin()

    @classmethod
    def fresh(cls, source: Source, info: SessionInfo | None = None) -> Self:
        """A decoder for a transcript's first record."""
        return cls(source, cast(State, cls.state_type()), info or SessionInfo(), whole=True)

    def begin(self) -> None:
        """Called before the first record of a pass."""

    @abstractmethod
    def feed(self, record: Json) -> None:
        """Emit the record's events, or call `skip` if its kind is unknown."""

    def finish(self) -> None:
        """Called after the last record of a pass."""

    def feed_safely(self, record: Json) -> None:
        try:
            self.feed(record)
        except (TypeError, KeyError, AttributeError, ValueError, IndexError, RecursionError):
            self.skip()

    def read(self, records: Iterable[Any]) -> Reading:
        """For a layout that is read whole."""
        for record in records:
            if isinstance(record, dict):
                self.feed_safely(record)
            else:
                self.skip()
        return self.reading()

    def reading(self) -> Reading:
        self.finish()
        return Reading(
            self.info,
            self.events,
            self.whole,
            None,
            self.skipped,
            self.incomplete,
            rewound=self.rewound,
        )

    def identify(self, session: str, parent: str = "") -> None:
        """With a parent, the transcript is a subagent's own."""
        self.info.id, self.info.parent = session, parent
        self.subagent = session if parent else ""

    def emit(self, event: Event) -> None:
        event.time, event.subagent = self.time, self.subagent
        if isinstance(event, Result):
            event.text = clip_middle(event.text, OUTPUT_LIMIT)
        self.events.append(event)

    def say(self, speech: Speech, text: str) -> None:
        """Emit text, unless it is blank."""
        if text := text.strip():
            self.emit(speech(text))

    def prompt(self, text: str, blocks: Any = None) -> None:
        """Emit what the person typed, and how many of the blocks that came with it are pictures."""
        text, pictures = without_tags(text, *WRAPPER_TAGS), picture_count(blocks)
        if text or pictures:
            self.emit(Prompt(text, pictures))

    def stream(self, speech: Speech, text: str, *, continues: bool) -> None:
        """Emit a piece of text, or add it to the piece before."""
        if continues:
            self.need_whole()
            if self.events and isinstance(last := self.events[-1], speech):
                last.text += text
                return
        if text.strip():
            self.emit(speech(text.lstrip()))

    def interrupt(self, open_calls: list[str]) -> None:
        """For an agent that writes no end for the calls that the person stopped."""
        while open_calls:
            self.emit(Result(open_calls.pop(0), "interrupted"))
        self.emit(Interrupt())

    def skip(self) -> None:
        self.skipped += 1

    def need_whole(self) -> None:
        """Call it before changing earlier events: afterwards `events` holds them all."""
        if not self.whole:
            raise RewoundError

    def drop_turns(self, count: int) -> None:
        """Undo the last prompts, and all that followed them."""
        self.need_whole()
        starts = [at for at, event in enumerate(self.events) if isinstance(event, Prompt)]
        if starts and count > 0:
            self.rewind_to(starts[-min(count, len(starts))])

    def rewind_to(self, length: int) -> None:
        """Undo all but the first `length` events."""
        self.need_whole()
        self.rewound += self.events[length:]
        del self.events[length:]


def date_ends(events: list[Event], started: float | None, updated: float | None) -> None:
    """For an agent that dates only a whole session. Without its start, the file dates it."""
    if events and started:
        events[-1].time, events[0].time = max(started, updated or 0), started


def remember(ids: list[str], new: str) -> None:
    """Add to a list in a decoder's state, which must stay small."""
    ids.append(new)
    del ids[:-_MOST_PARALLEL_CALLS]


def forget(ids: list[str], old: str) -> None:
    if old in ids:
        ids.remove(old)
