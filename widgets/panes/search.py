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
    def _share(self) -> float | None:
        return self.scene.index.share if self.scene.index.running else None

    def is_wanted(self) -> bool:
        return not self.scene.is_tiny

    def asides(self) -> list[Content]:
        if self._share is not None:
            return [Content(f"indexing {int(100 * self._share):2}%")]
        way_in = [] if self.scene.is_roomy else [self.scene.hint("search", "all history")]
        return skipped_files(self.scene.index) or way_in

    def rule(self, width: int) -> Content:
        return bar(self._share or 0, width, "$text-primary")

    def rows(self, width: int, extra: int) -> list[Row]:
        if not self.scene.index.error:
            field = self.scene.hint("search", "") + muted("an error, a file or a few words")
            return [Row([field])] if self.scene.is_roomy else []
        text = f"Not indexing (see cockpit doctor): {one_line(self.scene.index.error, 200)}"
        return [Row(wrapped(Content.styled(text, NOTICE), width)[:3])]

    async def on_click(self) -> None:
        await self.run_action("screen.search")


def skipped_files(index: IndexStatus) -> list[Content]:
    """Wordings for the files that could not be indexed, the longest first."""
    skipped = f"{plural(len(index.problems), 'file')} skipped"
    notes = (f"{skipped}: cockpit doctor", skipped, "skipped") if index.problems else ()
    return [Content.styled(note, NOTICE) for note in notes]
