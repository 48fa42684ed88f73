"""Draws a transcript of any length. Only what is near the viewport is read and wrapped."""

from __future__ import annotations

from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from cockpit.history.reader import Events
from cockpit.model import Event, Prompt
from cockpit.search.find_in_transcript import Matcher
from cockpit.widgets.common.lines import BLANK, fitted, muted
from cockpit.widgets.common.painting import Painter
from cockpit.widgets.transcript.layout import ASIDE, Layout
from cockpit.widgets.transcript.viewport import Point, Viewport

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
        self._blocks = Layout(lambda reason: self.post_message(self.Unreadable(reason)))
        self._viewport = Viewport(lambda position: len(self._blocks.block(position)))
        self._painter = Painter(self)
        self._points: list[Point] = []
        self._thumb: int | None = None
        self._aim: int | None = None  # the position to hold in sight until the person moves

    @property
    def position(self) -> int:
        return self._viewport.cursor

    @property
    def event(self) -> Event | None:
        return self._blocks.event(self.position)

    @property
    def is_at_end(self) -> bool:
        return self._viewport.neighbour(self.position, 1) is None and self._viewport.is_at_end

    @property
    def can_fold(self) -> bool:
        return self._blocks.block(self.position).can_fold

    @property
    def only_talk(self) -> bool:
        return self._blocks.only_talk

    def show(self, events: Events, position: int, matcher: Matcher, cwd: str = "") -> None:
        self._blocks.take(events, cwd)
        self._aim = position
        self.highlight(matcher)

    def renew(self, events: Events) -> bool:
        """Takes a later reading of the transcript. False if what was in sight is gone."""
        seen = {position: self._blocks.event(position) for position, _ in self._points}
        self._blocks.take(events)
        self._settle()
        return all(event in (None, self._blocks.event(at)) for at, event in seen.items())

    def highlight(self, matcher: Matcher) -> None:
        self._blocks.restyle(self.size.width - _MARGINS, matcher)
        self._settle()

    def toggle_talk(self) -> None:
        """Switches between prompts and replies alone and everything, at the same place."""
        self._blocks.only_talk = not self.only_talk
        self.go_to(self.position)

    # Moving

    def reveal(self, position: int) -> None:
        """As `go_to`, and shows everything again if what is there is left out."""
        if self._blocks.is_hidden(position):
            self._blocks.only_talk = False
        self.go_to(position)

    def go_to(self, position: int) -> None:
        """Unfolds what is there if it holds a match, and shows the best."""
        self._aim = position
        self._settle()

    def go_to_edge(self, direction: int) -> None:
        if (edge := self._viewport.nearest(len(self._blocks) if direction > 0 else 0)) is not None:
            self._place((edge, len(self._blocks.block(edge)) - 1 if direction > 0 else 0))

    def go_to_prompt(self, direction: int) -> None:
        for position in self._viewport.beyond(self.position, direction):
            is_prompt = isinstance(self._blocks.event(position), Prompt)
            if is_prompt and not self._blocks.is_aside(position):
                self._place((position, 0))
                return

    def go_to_unseen_match(self, direction: int) -> bool:
        """Scrolls within the block under the cursor. False if it has no more that way."""
        seen = [row for position, row in self._points if position == self.position]
        for row in self._blocks.block(self.position).matching_rows[::direction] if seen else ():
            if row > seen[-1] if direction > 0 else row < seen[0]:
                self._place((self.position, row), self.size.height // 3)
                return True
        return False

    def move(self, direction: int) -> None:
        self._viewport.move(direction)
        self._moved()

    def scroll_rows(self, rows: int) -> None:
        """Scrolls, or moves the cursor where it can scroll no further."""
        top = self._viewport.top
        self._viewport.scroll(rows)
        if self._viewport.top == top and self._points:
            self._viewport.cursor = self._points[-1 if rows > 0 else 0][0]
        self._moved()

    def scroll_page(self, direction: int) -> None:
        self.scroll_rows(direction * max(1, self.size.height - 2))

    def toggle_fold(self) -> None:
        if self.can_fold:
            self._blocks.toggle_fold(self.position)
            start = (self.position, 0)
            self._place(start, self._points.index(start) if start in self._points else 0)

    # Textual's hooks

    def on_resize(self) -> None:
        self.highlight(self._blocks.matcher)

    def on_mouse_scroll_down(self) -> None:
        self.scroll_rows(_WHEEL_ROWS)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_rows(-_WHEEL_ROWS)

    def on_click(self, event: events.Click) -> None:
        if event.x == self.size.width - 1:
            self.go_to(len(self._blocks) * event.y // max(1, self.size.height - 1))
        elif event.y < len(self._points):
            position = self._points[event.y][0]
            was_here, self._viewport.cursor = position == self.position, position
            if was_here or self._blocks.block(position).is_folded:
                self.toggle_fold()
            self._moved()

    def render_line(self, y: int) -> Strip:
        cursor, text = " ", BLANK
        position, row = self._points[y] if y < len(self._points) else (-1, 0)
        if row < len(block := self._blocks.block(position)):
            text = block.content(row)
            if self._blocks.is_aside(position):
                text = muted(ASIDE) + text
            if position == self.position and row >= block.first_row:
                cursor = self._cursor_mark
        line = Content.assemble(
            (cursor, "$text-primary"),
            fitted(text, self.size.width - 2),
            ("▐" if y == self._thumb else " ", "$foreground 45%"),
        )
        return self._painter.strip(line, self.size.width)

    # Keeping the viewport

    def _settle(self) -> None:
        viewport = self._viewport
        viewport.height = self.size.height
        viewport.length = len(self._blocks) if self.size else 0  # hidden, it wraps nothing
        if self._aim is None or (position := viewport.nearest(self._aim)) is None:
            viewport.scroll(0)
        else:
            self._blocks.unfold_if_matching(position)
            viewport.place((position, self._blocks.block(position).best_row), viewport.height // 3)
        self._draw()

    def _place(self, point: Point, above: int = 0) -> None:
        self._viewport.place(point, above)
        self._moved()

    def _moved(self) -> None:
        self._aim = None
        self._draw()

    def _draw(self) -> None:
        self._points, self._thumb = self._viewport.points(), self._viewport.thumb()
        self.refresh()
        self.post_message(self.Moved())
