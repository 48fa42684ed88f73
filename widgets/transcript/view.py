"""Draws a transcript of any length. Only what is near the viewport is read and wrapped."""

from __future__ import annotations

import sqlite3
from dataclasses import dataclass

from textual import events
from textual.cache import LRUCache
from textual.content import Content
from textual.message import Message
from textual.strip import Strip
from textual.visual import Visual
from textual.widget import Widget

from cockpit.errors import CockpitError
from cockpit.history.reader import Events
from cockpit.model import Call, Event, Prompt, Result, Usage
from cockpit.search.stepping import Matcher
from cockpit.widgets.panes.lines import BLANK, MUTED, fitted
from cockpit.widgets.transcript.block import Block
from cockpit.widgets.transcript.viewport import Point, Viewport
from cockpit.widgets.transcript.wording import wording

_BLOCKS_KEPT = 256
_CALLER_REACH = 40  # events
_WHEEL_ROWS = 3
_MARGINS = 3  # the cursor, a space and the scroll bar


class TranscriptView(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "TranscriptView { height: 1fr; text-wrap: nowrap; text-overflow: clip; }"

    class Moved(Message):
        pass

    @dataclass
    class Unreadable(Message):
        reason: str

    def __init__(self, *, has_cursor: bool = True) -> None:
        super().__init__()
        self._cursor_mark = "▌" if has_cursor else " "
        self.matcher = Matcher()
        self._events: Events = ()
        self._cwd = ""
        self._is_subagents = False
        self._blocks = LRUCache[int, Block](_BLOCKS_KEPT)
        self._unfolded: set[int] = set()
        self._viewport = Viewport(lambda position: len(self._block(position)))
        self._points: list[Point] = []
        self._aim: int | None = None  # the position to hold in sight until the person moves
        self._has_failed = False
        self._thumb: int | None = None  # the row of the scroll bar's mark

    @property
    def position(self) -> int:
        return self._viewport.cursor

    @property
    def event(self) -> Event | None:
        return self._event(self.position)

    @property
    def is_at_end(self) -> bool:
        return self._viewport.neighbour(self.position, 1) is None and self._viewport.is_at_end

    @property
    def is_folded(self) -> bool | None:
        """None if what is under the cursor is too short to fold."""
        block = self._block(self.position)
        return block.is_folded if block.can_fold else None

    def show(self, events: Events, position: int, matcher: Matcher, cwd: str = "") -> None:
        self.matcher, self._cwd, self._aim = matcher, cwd, None
        self._unfolded.clear()
        self._take(events)
        self.go_to(position)

    def renew(self, events: Events) -> bool:
        """A later reading of the same transcript. False if what was in sight is there no more."""
        seen = {position: self._event(position) for position, _ in self._points}
        self._take(events)
        stands = all(self._event(position) == event for position, event in seen.items())
        if not stands:
            self._unfolded.clear()
        self._settle()
        return stands

    def highlight(self, matcher: Matcher) -> None:
        self.matcher = matcher
        self._blocks.clear()
        self._draw()

    # Moving

    def go_to(self, position: int) -> None:
        """Unfolds what is there if it holds a match, and shows the best."""
        self._aim = position
        self._settle()

    def go_to_end(self) -> None:
        if (last := self._viewport.nearest(len(self._events))) is not None:
            self._viewport.place((last, len(self._block(last)) - 1), 0)
        self._moved()

    def go_to_prompt(self, direction: int) -> None:
        others = range(
            self.position + direction, len(self._events) if direction > 0 else -1, direction
        )
        for position in others:
            if isinstance(event := self._event(position), Prompt) and not self._is_inline(event):
                self._viewport.place((position, 0), 0)
                self._moved()
                return

    def go_to_unseen_match(self, direction: int) -> bool:
        """Within the block under the cursor. False if it has no more that way."""
        seen = [row for position, row in self._points if position == self.position]
        rows = self._block(self.position).matching_rows[::direction] if seen else []
        for row in rows:
            if row > seen[-1] if direction > 0 else row < seen[0]:
                self._viewport.place((self.position, row), self.size.height // 3)
                self._moved()
                return True
        return False

    def move(self, direction: int) -> None:
        self._viewport.move(direction)
        self._moved()

    def scroll_rows(self, rows: int) -> None:
        top = self._viewport.top
        self._viewport.scroll(rows)
        if self._viewport.top == top and self._points:
            self._viewport.cursor = self._points[-1 if rows > 0 else 0][0]
        self._moved()

    def scroll_page(self, direction: int) -> None:
        self.scroll_rows(direction * max(1, self.size.height - 2))

    def toggle_fold(self) -> None:
        if self.is_folded is None:
            return
        position = self.position
        self._set_unfolded(position, position not in self._unfolded)
        start = (position, 0)
        self._viewport.place(start, self._points.index(start) if start in self._points else 0)
        self._moved()

    # Textual's hooks

    def on_resize(self) -> None:
        self._blocks.clear()
        self._settle()

    def on_mouse_scroll_down(self) -> None:
        self.scroll_rows(_WHEEL_ROWS)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_rows(-_WHEEL_ROWS)

    def on_click(self, event: events.Click) -> None:
        if not (offset := event.get_content_offset(self)):
            return
        if offset.x == self.size.width - 1:
            self.go_to(len(self._events) * offset.y // max(1, self.size.height - 1))
        elif offset.y < len(self._points):
            position = self._points[offset.y][0]
            if position == self.position:
                self.toggle_fold()
            self._viewport.cursor = position
            self._moved()

    def render_line(self, y: int) -> Strip:
        cursor, text = " ", BLANK
        if y < len(self._points):
            position, row = self._points[y]
            block = self._block(position)
            if row < len(block):
                text = block.content(row)
                if self._is_inline(self._event(position)):
                    text = Content.assemble(("┆ ", MUTED), text)
                if position == self.position and row >= block.first_row:
                    cursor = self._cursor_mark
        line = Content.assemble(
            (cursor, "$text-primary"),
            fitted(text, self.size.width - 2),
            ("▐" if y == self._thumb else " ", "$foreground 45%"),
        )
        return Visual.to_strips(self, line, self.size.width, 1, self.visual_style)[0]

    # Reading and wrapping

    def _take(self, events: Events) -> None:
        self._events, self._viewport.length, self._has_failed = events, len(events), False
        self._is_subagents = bool((first := self._event(0)) and first.subagent)
        self._blocks.clear()

    def _event(self, position: int) -> Event | None:
        if self._has_failed or not 0 <= position < len(self._events):
            return None
        try:
            return self._events[position]
        except (CockpitError, sqlite3.Error) as error:
            self._has_failed = True
            self.post_message(self.Unreadable(str(error)))
            return None

    def _is_inline(self, event: Event | None) -> bool:
        """Whether it is a subagent's, amid the main conversation."""
        return bool(event and event.subagent) and not self._is_subagents

    def _block(self, position: int) -> Block:
        if (block := self._blocks.get(position)) is None:
            event = self._event(position)
            caller = self._distant_caller(position, event) if isinstance(event, Result) else None
            width = self.size.width - _MARGINS - 2 * self._is_inline(event)
            unfolded = position in self._unfolded
            block = Block(wording(event, self._cwd, caller), width, self.matcher, unfolded=unfolded)
            self._blocks[position] = block
        return block

    def _distant_caller(self, position: int, result: Result) -> Call | None:
        earlier = map(self._event, range(position - 1, position - _CALLER_REACH, -1))
        for distance, event in enumerate(x for x in earlier if not isinstance(x, Usage)):
            if isinstance(event, Call) and event.id == result.call:
                return event if distance else None
        return None

    def _set_unfolded(self, position: int, unfolded: bool) -> None:
        (self._unfolded.add if unfolded else self._unfolded.discard)(position)
        self._blocks.discard(position)

    def _settle(self) -> None:
        viewport = self._viewport
        viewport.height = max(1, self.size.height)
        position = None if self._aim is None else viewport.nearest(self._aim)
        if position is None:
            viewport.scroll(0)
        else:
            if self._block(position).is_folded and self.matcher.text:
                self._set_unfolded(position, True)
                self._set_unfolded(position, bool(self._block(position).matching_rows))
            viewport.place((position, self._block(position).best_row), viewport.height // 3)
        self._draw()

    def _moved(self) -> None:
        self._aim = None
        self._draw()

    def _draw(self) -> None:
        viewport = self._viewport
        self._points = viewport.points()
        last = viewport.height - 1
        if viewport.is_at_start:
            self._thumb = None if viewport.is_at_end else 0
        else:
            self._thumb = last if viewport.is_at_end else last * viewport.top[0] // viewport.length
        self.refresh()
        self.post_message(self.Moved())
