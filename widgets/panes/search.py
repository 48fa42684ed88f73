"""The way into search, and the progress of indexing."""

from __future__ import annotations

from textual.content import Content

from cockpit.history.background import IndexStatus
from cockpit.text.display import one_line, plural
from cockpit.widgets.common.lines import NOTICE, bar, hint, wrapped
from cockpit.widgets.panes.pane import Pane, Row


class SearchPane(Pane):
    HEADING = "Search"

    @property
    def _index(self) -> IndexStatus:
        return self.scene.index

    @property
    def _share(self) -> float | None:
        return self._index.share if self._index.running else None

    def is_wanted(self) -> bool:
        return not self.scene.is_tiny

    def asides(self) -> list[Content]:
        if self._share is not None:
            return [Content(f"indexing {int(100 * self._share):2}%")]
        if unread := len(self._index.problems):
            skipped = f"{plural(unread, 'file')} skipped"
            return [
                Content.styled(text, NOTICE) for text in (f"{skipped}: cockpit doctor", skipped)
            ]
        return [hint(self.scene.key("search"), "all history")]

    def rule(self, width: int) -> Content:
        return bar(self._share or 0, width, "$text-primary")

    def rows(self, width: int) -> list[Row]:
        if not self._index.error:
            return []
        text = f"Not indexing (see cockpit doctor): {one_line(self._index.error, 200)}"
        return [Row(wrapped(Content.styled(text, NOTICE), width)[:3])]

    async def on_click(self) -> None:
        await self.run_action("screen.search")
