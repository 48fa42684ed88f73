"""The session from left to right: context, compactions, and where each problem lay."""

from __future__ import annotations

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from cockpit.history.review.details import legend
from cockpit.history.review.session import Review
from cockpit.widgets.common.lines import BLANK, FAINT, MUTED, NOTICE, muted


class TimelineView(Widget):
    ALLOW_SELECT = False

    review: reactive[Review | None] = reactive(None, layout=True)
    selected = reactive(0)  # a problem's number

    def render(self) -> Content:
        if self.review is None:
            return BLANK
        timeline, width = self.review.timeline, max(1, self.size.width)
        height = 4 if self.screen.has_class("-wide") else 2
        rows = [Content.styled(row, "$primary 60%") for row in timeline.graph(width, height)]
        if timeline.compactions:
            rows.append(muted(timeline.compaction_marks(width)))
        if self.review.problems:
            cells = timeline.track(self.review.numbered, width)
            rows.append(Content.assemble(*((cell, self._style(n)) for cell, n in cells)).simplify())
        return Content("\n").join([*rows, muted(legend(timeline))])

    def _style(self, number: int) -> str:
        return FAINT if not number else f"bold {NOTICE}" if number == self.selected else MUTED
