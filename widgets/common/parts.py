"""Textual's widgets, as the screens want them."""

from __future__ import annotations

from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import OptionList, Static

from cockpit.widgets.common.keys import bind


class Caption(Static):
    """A Static that is painted again only when its text has changed."""

    def show(self, text: Content) -> None:
        if not (isinstance(self.content, Content) and self.content.is_same(text)):
            self.update(text, layout=not (self.styles.height and self.styles.height.is_cells))


class Choices(OptionList):
    """A plain list, whose rows are cut and not wrapped."""

    DEFAULT_CSS = """
    Choices, Choices:focus {
        height: auto; padding: 0 1; border: none;
        background: transparent; background-tint: transparent;
        text-wrap: nowrap; text-overflow: ellipsis;
    }
    """
    BINDINGS = [
        bind("up", "up,k", "cursor_up", "Move up"),
        bind("down", "down,j", "cursor_down", "Move down"),
    ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """OptionList cannot turn a page before it has been drawn."""
        return action not in ("page_up", "page_down") or bool(self.scrollable_content_region)


class Page(VerticalScroll):
    """Text that may be longer than its room."""

    DEFAULT_CSS = "Page { padding: 0 1; }"
    BINDINGS = [
        bind("up", "up,k", "scroll_up", "Move up"),
        bind("down", "down,j", "scroll_down", "Move down"),
    ]

    def turn(self, direction: int) -> None:
        self.scroll_relative(y=direction * max(1, self.size.height - 1), animate=False)
