"""What the panes have in common: a heading, rows, and a cursor on the rows that lead somewhere."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from msgspec import Struct
from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.widget import Widget

from cockpit.history.background import IndexStatus
from cockpit.live.presence import SessionKey
from cockpit.live.snapshot import SessionView, Snapshot, Turn
from cockpit.widgets.common.keys import bind, key_labels
from cockpit.widgets.common.lines import BLANK, FAINT, MUTED, SELECTED, first_fitting, fitted, hint


class Scene(Struct, frozen=True):
    """All that a pane may draw from."""

    snapshot: Snapshot = Snapshot(loading=True)
    session: SessionView | None = None  # the selected one
    unseen: frozenset[SessionKey] = frozenset()  # finished since the person last looked
    index: IndexStatus = IndexStatus()
    now: float = 0
    screen: Size = Size(50, 30)
    remapped: dict[str, str] = {}

    @property
    def is_wide(self) -> bool:
        return self.screen.width >= 100

    @property
    def is_tiny(self) -> bool:
        return self.screen.height < 16

    @property
    def is_roomy(self) -> bool:
        """Whether there is a blank line between panes."""
        return self.screen.height >= (30 if self.is_wide else 40)

    def hint(self, name: str, action: str) -> Content:
        """The key that is bound under `name`, and a word for what it does."""
        return hint(key_labels(name, self.remapped)[0], action)


class Row(NamedTuple):
    lines: list[Content]
    item: Hashable = None  # what the cursor means on it; None where the cursor cannot be


class Pane(Widget):
    """A subclass gives `rows`. It is painted only on a change, which keeps the idle app still."""

    HEADING: ClassVar[str] = ""
    ALLOW_SELECT = False
    DEFAULT_CSS = """
    Pane { height: 1; text-wrap: nowrap; text-overflow: clip; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.scene = Scene()
        self._rows: list[Row] = []
        self._width = 0
        self._text = BLANK

    def is_wanted(self) -> bool:
        return self.scene.session is not None

    def asides(self) -> list[Content]:
        """For the heading's right end, longest first: the first that fits is shown."""
        return []

    def rows(self, width: int, extra: int) -> list[Row]:
        """The least that it must show, and at most `extra` lines more."""
        raise NotImplementedError

    def rule(self, width: int) -> Content:
        return Content.styled("─" * width, FAINT)

    def is_selected(self, row: Row) -> bool:
        return False

    def lay_out(self, width: int, extra: int = 0, *, gap: bool = False) -> int:
        """Makes its rows, and returns its height with the blank line below it."""
        self._width = max(2, width - 1)  # the first column is the cursor's
        self._rows = self.rows(self._width, extra)
        lines = sum(len(row.lines) for row in self._rows)
        return lines + (1 + gap if lines and self.HEADING else 0)

    def paint(self) -> None:
        lines = [self._heading().pad_left(1)] if self.HEADING else []
        lines += [self._framed(line, row) for row in self._rows for line in row.lines]
        before, self._text = self._text, Content("\n").join(lines)
        if not self._text.is_same(before):
            self.styles.height = len(lines)  # `auto` can keep a stale height when layouts overlap
            self.refresh()

    def render(self) -> Content:
        return self._text

    def watch_has_focus(self, _has_focus: bool) -> None:
        super().watch_has_focus(_has_focus)
        self.paint()

    def _heading(self) -> Content:
        name = Content.styled(self.HEADING, "bold $text-primary" if self.has_focus else "bold")
        aside = first_fitting(self._width - name.cell_length - 3, *self.asides())
        aside = aside.pad_left(1).stylize_before(MUTED) if aside else aside
        rule = self.rule(max(0, self._width - name.cell_length - aside.cell_length - 1))
        return Content.assemble(name, " ", rule, aside)

    def _framed(self, line: Content, row: Row) -> Content:
        line = fitted(line, self._width)
        if not self.is_selected(row):
            return line.pad_left(1)
        cursor = ("▌", "$text-primary") if self.has_focus else ("▏", MUTED)
        return Content.assemble(cursor, line).stylize_before(SELECTED)


def fill_column(
    panes: Sequence[Pane], growth: Sequence[tuple[type[Pane], int]], size: Size, *, gap: bool
) -> None:
    """Gives each pane its least, then the lines that are left, in the steps that `growth` lists.

    A pane whose least is nothing, and that gets no room, follows below the fold.
    """
    wanted = {type(pane): pane for pane in panes if pane.is_wanted()}
    least = {kind: pane.lay_out(size.width, gap=gap) for kind, pane in wanted.items()}
    heights = dict(least)
    for kind, step in growth:
        if kind in wanted and (spare := size.height + gap - sum(heights.values())) > 0:
            extra = min(step, heights[kind] - least[kind] + spare)
            heights[kind] = wanted[kind].lay_out(size.width, extra, gap=gap)
    for kind in (kind for kind, height in heights.items() if not height):
        wanted[kind].lay_out(size.width, max(step for grower, step in growth if grower is kind))
    shown = list(wanted.values())
    for pane in panes:
        pane.display = pane in shown
    for pane in shown:
        pane.styles.margin = (0, 0, int(gap and pane is not shown[-1] and bool(pane.HEADING)), 0)
        pane.paint()


class ListPane(Pane, can_focus=True):
    """A pane with a cursor, which stays on its item when rows come and go."""

    BINDINGS = [
        bind("up", "up,k", "move(-1)", "Move up"),
        bind("down", "down,j", "move(1)", "Move down"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._item: Hashable = None

    @property
    def items(self) -> Sequence[Hashable]:
        return [row.item for row in self._rows if row.item is not None]

    @property
    def item(self) -> Hashable:
        """The one under the cursor."""
        items = self.items
        return self._item if self._item in items else next(iter(items), None)

    def allow_focus(self) -> bool:
        return self.display and bool(self.items)

    def is_selected(self, row: Row) -> bool:
        return self.has_focus and row.item is not None and row.item == self.item

    def move_to(self, item: Hashable) -> None:
        self._item = item
        self.paint()
        self.call_after_refresh(self._reveal)

    def action_move(self, step: int) -> None:
        if items := self.items:
            self.move_to(items[max(0, min(len(items) - 1, items.index(self.item) + step))])

    def on_click(self, event: events.Click) -> None:
        items = self._items_by_line()
        if 0 <= event.y < len(items) and items[event.y] is not None:
            self.move_to(items[event.y])
            if event.chain == 2:
                self.app.simulate_key("enter")

    def _items_by_line(self) -> list[Hashable]:
        return [None, *(row.item for row in self._rows for _ in row.lines)]

    def _reveal(self) -> None:
        body, items = self.screen.query_one("#body"), self._items_by_line()
        top = items.index(self.item) if self.item in items else 0
        y = self.region.y - body.region.y + body.scroll_offset.y + top
        body.scroll_to_region(Region(0, y - 1, 1, 2), animate=False)


class Link(NamedTuple):
    """An item that leads to a turn of the transcript."""

    turn: Turn
    name: Hashable = None  # tells it from other rows that lead there


class TurnPane(ListPane):
    """A pane whose items are links."""

    BINDINGS = [bind("open", "enter", "open", "Open the transcript there", "open")]

    @dataclass
    class Opened(Message):
        turn: Turn

    def action_open(self) -> None:
        if isinstance(self.item, Link):
            self.post_message(self.Opened(self.item.turn))
