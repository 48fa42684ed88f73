"""Keys take effect in the order that they were typed, also when they arrive in one burst.

Textual hands a letter straight to a field, while a key with a binding travels up to the app first.
So over SSH, or from an input method, a letter could overtake the Backspace or Tab before it.
"""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from typing import Any, TypeVar

from textual import events
from textual.app import App
from textual.message import Message
from textual.screen import Screen

Result = TypeVar("Result")

_LOST_SECONDS = 0.5  # a marker is lost if the widget that holds it is removed


@dataclass(eq=False)
class Marker(Message):
    """It takes the same way as a key, right behind it."""

    screen: Screen[Any]


class OrderedApp(App[Result]):
    def __init__(self) -> None:
        super().__init__()
        self._held: deque[events.Event] = deque()
        self._awaited: Marker | None = None

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self._held.append(event)
            if not self._awaited and not self.screen.is_mounted:
                self._send_marker()
            elif not self._awaited:
                await self._release()
        else:
            await super().on_event(event)

    def on_marker(self, marker: Marker) -> None:
        self.call_later(self._go_on, marker)  # after the change of focus that the key asked for

    async def _go_on(self, marker: Marker) -> None:
        if marker is not self._awaited or not self.screen_stack:
            return
        self._awaited = None
        if marker.screen is not self.screen:  # which has yet to give the focus to its field
            self._send_marker()
        elif self._held:
            await self._release()

    async def _release(self) -> None:
        """One key, or a run of letters for a field."""
        await super().on_event(event := self._held.popleft())
        while self._held and self._is_text(event) and self._is_text(self._held[0]):
            await super().on_event(event := self._held.popleft())
        self._send_marker()

    def _is_text(self, event: events.Event) -> bool:
        if not (isinstance(event, events.Key) and event.is_printable and self.focused):
            return False
        return self.focused.check_consume_key(event.key, event.character)

    def _send_marker(self) -> None:
        self._awaited = marker = Marker(self.screen)
        (self.focused or self.screen).post_message(marker)
        self.set_timer(_LOST_SECONDS, lambda: self.on_marker(marker))
