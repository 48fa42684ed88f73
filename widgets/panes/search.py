"""Search while it is closed: the way in, and the progress of indexing."""

from __future__ import annotations

from textual.content import Content

from cockpit.history.background import IndexStatus
from cockpit.text.display import one_line, plural
from cockpit.widgets.common.lines import NOTICE, bar, muted, wrapped
from cockpit.widgets.panes.pane import Pane, Row


class SearchPane(Pane):
    HEADING = "Search"

    @property
    def _index(self) -> IndexStatus:
        return self.scene.index

    @property
    def _share(self) -> float | None:
        return self._index.share if self._index.running else None

    @property
    def _has_field(self) -> bool:
        return self.scene.is_roomy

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
        return [] if self._has_field else [self.scene.hint("search", "all history")]

    def rule(self, width: int) -> Content:
        return bar(self._share or 0, width, "$text-primary")

    def rows(self, width: int, extra: int) -> list[Row]:
        if not self._index.error:
            field = self.scene.hint("search", "") + muted("an error, a file or a few words")
            return [Row([field])] if self._has_field else []
        text = f"Not indexing (see cockpit doctor): {one_line(self._index.error, 200)}"
        return [Row(wrapped(Content.styled(text, NOTICE), width)[:3])]

    async def on_click(self) -> None:
        await self.run_action("screen.search")
