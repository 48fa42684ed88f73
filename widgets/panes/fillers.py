"""What fills the context: the largest results, and files read again and again."""

from __future__ import annotations

from textual.content import Content

from cockpit.live.snapshot import Filler
from cockpit.text.display import token_count
from cockpit.widgets.common.lines import hint, muted, spread
from cockpit.widgets.panes.pane import Row, TurnPane


class FillersPane(TurnPane):
    HEADING = "What fills the context"

    @property
    def fillers(self) -> tuple[Filler, ...]:
        return self.scene.session.fillers if self.scene.session else ()

    def is_wanted(self) -> bool:
        return bool(self.fillers)

    def asides(self) -> list[Content]:
        return [] if self.has_focus else [hint(self.scene.key("next_pane"), "select")]

    def positions(self) -> list[int]:
        return [filler.position for filler in self.fillers]

    def rows(self, width: int) -> list[Row]:
        rows = []
        for index, filler in enumerate(self.fillers):
            size = muted(f"{'~' + token_count(filler.tokens):>5}  ")
            again = muted(f"read {filler.times}x" if filler.times > 1 else "")
            rows.append(self.item(index, [spread(size + Content(filler.what), again, width)]))
        return rows
