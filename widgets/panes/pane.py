"""What the panes have in common: a heading, rows, and a cursor on the rows that lead somewhere."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from msgspec import Struct
from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.widget import Widget

from cockpit.history.background import IndexStatus
from cockpit.live.snapshot import SessionView, Snapshot
from cockpit.widgets.common.keys import bind, key_labels
from cockpit.widgets.common.lines import BLANK, FAINT, MUTED, first_fitting, fitted


class Scene(Struct, frozen=True):
    """All that a pane may draw from."""

    snapshot: Snapshot = Snapshot(loading=True)
    session: SessionView | None = None  # the selected one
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

    def key(self, name: str) -> str:
        return key_labels(name, self.remapped)[0]


class Row(NamedTuple):
    lines: list[Content]
    selected: bool = False
    item: int | None = None  # among the items that the cursor can be on


class Pane(Widget):
    """It is painted again only when its text has changed, which keeps the idle app still."""

    HEADING: ClassVar[str]
    ALLOW_SELECT = False
    DEFAULT_CSS = """
    Pane { height: 1; text-wrap: nowrap; text-overflow: clip; }
    """

    class Resized(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.scene = Scene()
        self._rows: list[Row] = []
        self._text = BLANK

    @property
    def line_count(self) -> int:
        return self._text.plain.count("\n") + 1

    def is_wanted(self) -> bool:
        return self.scene.session is not None

    def asides(self) -> list[Content]:
        """For the heading's right end, longest first: the first that fits is shown."""
        return []

    def rows(self, width: int) -> list[Row]:
        return []

    def rule(self, width: int) -> Content:
        return Content.styled("─" * width, FAINT)

    def show(self, scene: Scene) -> None:
        self.scene = scene
        self.display = self.is_wanted()
        self.redraw()

    def redraw(self) -> None:
        width = self.size.width - 1  # the first column is the cursor's
        if width < 1 or not self.display:
            return
        self._rows = [Row([self._heading(width)]), *self.rows(width)]
        lines = [self._framed(line, row, width) for row in self._rows for line in row.lines]
        before, self._text = self._text, Content("\n").join(lines)
        if not self._text.is_same(before):
            self.styles.height = len(lines)  # `auto` can keep a stale height when layouts overlap
            self.refresh()

    def render(self) -> Content:
        return self._text

    def on_resize(self) -> None:
        self.redraw()
        self.post_message(self.Resized())

    def watch_has_focus(self, _has_focus: bool) -> None:
        super().watch_has_focus(_has_focus)
        self.redraw()

    def _heading(self, width: int) -> Content:
        name = Content.styled(self.HEADING, "bold $text-primary" if self.has_focus else "bold")
        aside = first_fitting(width - name.cell_length - 3, *self.asides())
        aside = aside.pad_left(1).stylize_before(MUTED) if aside else aside
        rule = self.rule(max(0, width - name.cell_length - aside.cell_length - 1))
        return Content.assemble(name, " ", rule, aside)

    def _framed(self, line: Content, row: Row, width: int) -> Content:
        if not row.selected:
            return fitted(line, width).pad_left(1)
        cursor = ("▌", "$text-primary") if self.has_focus else ("▏", MUTED)
        return Content.assemble(cursor, fitted(line, width)).stylize_before("on $foreground 7%")


class ListPane(Pane, can_focus=True):
    """A pane with a cursor."""

    BINDINGS = [
        bind("up", "up,k", "move(-1)", "Move up"),
        bind("down", "down,j", "move(1)", "Move down"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.cursor = 0

    def item_count(self) -> int:
        raise NotImplementedError

    def allow_focus(self) -> bool:
        return self.display and self.item_count() > 0

    def move_to(self, index: int) -> None:
        self.cursor = index
        self.redraw()
        top = sum(len(row.lines) for row in self._rows if (row.item or 0) < index)
        self.call_after_refresh(self._reveal, top)

    def action_move(self, step: int) -> None:
        if count := self.item_count():
            self.move_to(max(0, min(count - 1, self.cursor + step)))

    def on_click(self, event: events.Click) -> None:
        rows = [row for row in self._rows for _ in row.lines]
        if 0 <= event.y < len(rows) and (index := rows[event.y].item) is not None:
            self.move_to(index)
            if event.chain == 2:
                self.app.simulate_key("enter")

    def _reveal(self, top: int) -> None:
        body = self.screen.query_one("#body")
        y = self.region.y - body.region.y + body.scroll_offset.y + top
        body.scroll_to_region(Region(0, y, 1, 2), animate=False)


class TurnPane(ListPane):
    """A pane whose items each lead to a turn of the transcript."""

    BINDINGS = [bind("open", "enter", "open", "Open the transcript there", "open")]

    @dataclass
    class Opened(Message):
        position: int

    def positions(self) -> list[int]:
        raise NotImplementedError

    def item_count(self) -> int:
        return len(self.positions())

    def show(self, scene: Scene) -> None:
        self.scene = scene
        self.cursor = max(0, min(self.cursor, self.item_count() - 1))
        super().show(scene)

    def item(self, index: int, lines: list[Content]) -> Row:
        return Row(lines, self.has_focus and index == self.cursor, index)

    def action_open(self) -> None:
        if positions := self.positions():
            self.post_message(self.Opened(positions[self.cursor]))
