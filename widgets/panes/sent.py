"""Sent: the texts that wait for the selected agent, and those that it has just been given."""

from __future__ import annotations

from textual.content import Content

from cockpit.state.queue import Message
from cockpit.text.display import ago
from cockpit.widgets.common.lines import GOOD, NOTICE, muted, spread
from cockpit.widgets.panes.pane import Pane, Row

_DELIVERED_SECONDS = 300  # for which one stays in sight
_SHOWN = 3


class SentPane(Pane):
    HEADING = "Sent"

    @property
    def messages(self) -> list[Message]:
        sent = self.scene.session.sent if self.scene.session else ()
        since = self.scene.now - _DELIVERED_SECONDS
        return [message for message in sent if (message.delivered or since) >= since]

    @property
    def queued(self) -> list[Message]:
        return [message for message in self.messages if not message.delivered]

    def is_wanted(self) -> bool:
        return bool(self.messages)

    def asides(self) -> list[Content]:
        if not self.queued:
            return []
        key = self.scene.hint("withdraw", "withdraw")
        return [Content(f"{len(self.queued)} queued · ") + key, key]

    def rows(self, width: int, extra: int) -> list[Row]:
        return [Row([self._line(message, width) for message in self.messages[-_SHOWN:]])]

    def _line(self, message: Message, width: int) -> Content:
        if not message.delivered:
            return spread(Content(message.label), Content.styled("queued", NOTICE), width)
        state = Content.styled(f"delivered {ago(self.scene.now - message.delivered)}", GOOD)
        return spread(muted(message.label), state, width)
