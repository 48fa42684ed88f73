"""A field for one line of text."""

from __future__ import annotations

from textual import events
from textual.widgets import Input

from cockpit.text.display import one_line

_LEFT_TO_SCREEN = ("submit", "scroll_up", "scroll_down", "page_up", "page_down")


class LineField(Input):
    """An Input that leaves Enter, up and down to the screen, which lists and remaps them."""

    def __init__(self, value: str = "", placeholder: str = "", id: str | None = None) -> None:
        super().__init__(value, placeholder, id=id, compact=True, select_on_focus=bool(value))
        self.cursor_blink = False  # which would keep the idle app busy

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in _LEFT_TO_SCREEN

    def on_paste(self, event: events.Paste) -> None:
        """An error comes in several lines, of which Input would keep the first alone."""
        event.prevent_default().stop()
        self.replace(one_line(event.text, len(event.text)), *self.selection)
        if self.cursor_at_end:
            self.call_after_refresh(self.scroll_to, self.content_width, animate=False, force=True)
