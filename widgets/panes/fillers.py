"""What fills the context: the largest results, and files read again and again."""

from __future__ import annotations

from textual.content import Content

from cockpit.live.snapshot import Filler, Turn
from cockpit.text.display import token_count
from cockpit.widgets.common.lines import muted, spread
from cockpit.widgets.panes.pane import Link, Row, TurnPane


class FillersPane(TurnPane):
    HEADING = "What fills the context"

    @property
    def fillers(self) -> tuple[Filler, ...]:
        return self.scene.session.fillers if self.scene.session else ()

    def is_wanted(self) -> bool:
        return bool(self.fillers)

    def rows(self, width: int, extra: int) -> list[Row]:
        rows = []
        for filler in self.fillers[: max(0, extra - 1 - self.scene.is_roomy)]:
            size = muted(f"{'~' + token_count(filler.tokens):>5}  ")
            again = muted(f"read {filler.times}x" if filler.times > 1 else "")
            line = spread(size + Content(filler.what), again, width)
            rows.append(Row([line], Link(Turn(filler.position))))
        return rows
