"""Lines turned into strips once: from one keystroke to the next, most are the same."""

from __future__ import annotations

from collections.abc import Hashable

from textual.cache import LRUCache
from textual.content import Content
from textual.strip import Strip
from textual.visual import Visual
from textual.widget import Widget

_STRIPS_KEPT = 512


class Painter:
    def __init__(self, widget: Widget) -> None:
        widget.auto_links = False  # there are none, and looking for them is slow
        self._widget = widget
        self._strips = LRUCache[Hashable, Strip](_STRIPS_KEPT)

    def strip(self, line: Content, width: int) -> Strip:
        widget = self._widget
        key = (line.plain, *line.spans, width, widget.app.theme, widget.visual_style)
        if (strip := self._strips.get(key)) is None:
            strip = Visual.to_strips(widget, line, width, 1, widget.visual_style)[0]
            self._strips[key] = strip
        return strip
