"""A transcript's blocks, made when they are asked for and kept for a while."""

from __future__ import annotations

from collections.abc import Callable

from textual.cache import LRUCache

from cockpit.history.database import FILE_ERRORS
from cockpit.history.reader import Events
from cockpit.model import Call, Event, Result, Usage
from cockpit.search.find_in_transcript import Matcher
from cockpit.widgets.transcript.block import Block
from cockpit.widgets.transcript.wording import is_talk, wording

ASIDE = "┆ "  # before a subagent's work amid the main conversation
_BLOCKS_KEPT = 256
_CALLER_REACH = 40  # events


class Layout:
    def __init__(self, on_failure: Callable[[str], object]) -> None:
        """After a failure, the transcript is blank until it is given again."""
        self.matcher = Matcher()
        self.only_talk = False
        self._on_failure = on_failure
        self._events: Events = ()
        self._cwd = ""
        self._width = 0
        self._is_subagents = self._has_failed = False
        self._blocks = LRUCache[int, Block](_BLOCKS_KEPT)
        self._unfolded: set[int] = set()
        self._nothing = Block(wording(None), 0, self.matcher, unfolded=False)

    def __len__(self) -> int:
        return len(self._events)

    def take(self, events: Events, cwd: str | None = None) -> None:
        """Takes a later reading of the same transcript or, with `cwd`, another transcript."""
        if cwd is not None:
            self._cwd, self._unfolded = cwd, set()
        self._events, self._has_failed = events, False
        self._is_subagents = bool((first := self.event(0)) and first.subagent)
        self._blocks.clear()

    def restyle(self, width: int, matcher: Matcher) -> None:
        if (width, matcher) != (self._width, self.matcher):
            self._width, self.matcher = width, matcher
            self._blocks.clear()

    def event(self, position: int) -> Event | None:
        if self._has_failed or not 0 <= position < len(self):
            return None
        try:
            return self._events[position]
        except FILE_ERRORS as error:
            self._has_failed = True
            self._on_failure(str(error))
            return None

    def is_aside(self, position: int) -> bool:
        event = self.event(position)
        return bool(event and event.subagent) and not self._is_subagents

    def is_hidden(self, position: int) -> bool:
        return self.only_talk and (self.is_aside(position) or not is_talk(self.event(position)))

    def block(self, position: int) -> Block:
        if self.is_hidden(position):
            return self._nothing
        if (block := self._blocks.get(position)) is None:
            event = self.event(position)
            caller = self._distant_caller(position, event) if isinstance(event, Result) else None
            width = self._width - len(ASIDE) * self.is_aside(position)
            unfolded = position in self._unfolded
            block = Block(wording(event, self._cwd, caller), width, self.matcher, unfolded=unfolded)
            self._blocks[position] = block
        return block

    def toggle_fold(self, position: int) -> None:
        self._unfolded ^= {position}
        self._blocks.discard(position)

    def unfold_if_matching(self, position: int) -> None:
        if self.matcher.text and self.block(position).is_folded:
            self.toggle_fold(position)
            if not self.block(position).matching_rows:
                self.toggle_fold(position)

    def _distant_caller(self, position: int, result: Result) -> Call | None:
        earlier = map(self.event, range(position - 1, position - _CALLER_REACH, -1))
        for distance, event in enumerate(x for x in earlier if not isinstance(x, Usage)):
            if isinstance(event, Call) and event.id == result.call:
                return event if distance else None
        return None
