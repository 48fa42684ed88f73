"""The list of results. The focus stays in the query, so the screen moves its cursor."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence

from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from cockpit.notes.note import Note
from cockpit.search.find_in_transcript import Matcher
from cockpit.search.lookup import Item
from cockpit.widgets.common.lines import SELECTED
from cockpit.widgets.common.painting import Painter
from cockpit.widgets.search.rows import result_lines

_LINES = 2  # of each result


class ResultList(ScrollView, can_focus=False):
    ALLOW_SELECT = False
    DEFAULT_CSS = """
    ResultList {
        overflow-x: hidden; scrollbar-gutter: stable; background: $background;
        text-wrap: nowrap; text-overflow: clip;
    }
    """

    class Moved(Message):
        pass

    class Opened(Message):
        pass

    def __init__(self, clock: Callable[[], float]) -> None:
        super().__init__()
        self._clock = clock
        self._items: Sequence[Item] = ()
        self._matcher = Matcher()
        self._cursor = 0
        self._lines: dict[tuple[int, int], tuple[Content, Content]] = {}  # by index and width
        self._painter = Painter(self)

    @property
    def item(self) -> Item | None:
        return self._items[self._cursor] if self._items else None

    @property
    def page(self) -> int:
        return max(1, self.size.height // _LINES)

    @property
    def is_end_near(self) -> bool:
        last_seen = max(self._cursor, self.scroll_offset.y // _LINES + self.page)
        return last_seen + 2 >= len(self._items)

    def show(self, items: Sequence[Item], matcher: Matcher, *, keep_cursor: bool) -> None:
        """A cursor on the first result stays there, so that a better one may take its place."""
        names = [_identity(item) for item in items]
        held = _identity(self.item) if keep_cursor and self.item and self._cursor else None
        cursor = names.index(held) if held in names else 0
        self._items, self._matcher, self._lines = items, matcher, {}
        self.virtual_size = Size(0, _LINES * len(items))
        self._move_to(cursor, reveal=not keep_cursor or cursor != self._cursor)

    def move(self, steps: int) -> None:
        self._move_to(max(0, min(len(self._items) - 1, self._cursor + steps)))

    def _move_to(self, cursor: int, *, reveal: bool = True) -> None:
        self._cursor = cursor
        if reveal:
            self.scroll_to_region(
                Region(0, _LINES * cursor, 1, _LINES), animate=False, immediate=True
            )
        self.refresh()
        self.post_message(self.Moved())

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.post_message(self.Moved())

    def on_resize(self) -> None:
        self.move(0)

    def on_click(self, event: events.Click) -> None:
        if (index := (event.y + self.scroll_offset.y) // _LINES) < len(self._items):
            self._move_to(index)
            if event.chain == 2:
                self.post_message(self.Opened())

    def render_line(self, y: int) -> Strip:
        index, part = divmod(y + self.scroll_offset.y, _LINES)
        width = self.scrollable_content_region.width
        if index >= len(self._items) or width < 3:
            return Strip.blank(width, self.visual_style.rich_style)
        if (index, width) not in self._lines:
            item = self._items[index]
            self._lines[index, width] = result_lines(item, self._matcher, width - 2, self._clock())
        text = self._lines[index, width][part]
        if index == self._cursor:
            text = Content.assemble(("▌", "$text-primary"), text, " ").stylize_before(SELECTED)
        else:
            text = text.pad(1, 1)
        return self._painter.strip(text, width)


def _identity(item: Item) -> Hashable:
    return item.key if isinstance(item, Note) else (item.session.agent, item.session.id)
