"""A session from start to end: its context and compactions, drawn in rows of characters."""

from __future__ import annotations

from bisect import bisect_left

from msgspec import Struct

from cockpit.analysis.struggle.episodes import Problem
from cockpit.model import Compaction, Event, Usage
from cockpit.text.display import bar_rows

COMPACTION = "▲"
_SPAN = "━"


class Reading(Struct, frozen=True, gc=False):
    position: int
    tokens: int


class Timeline(Struct):
    events: int = 0
    context: list[Reading] = []
    compactions: list[int] = []

    @property
    def peak(self) -> int:
        return max((reading.tokens for reading in self.context), default=0)

    def add(self, event: Event) -> None:
        if isinstance(event, Usage) and not event.subagent:
            self.context.append(Reading(self.events, event.tokens))
        elif isinstance(event, Compaction) and not event.subagent:
            self.compactions.append(self.events)
            self.context.append(Reading(self.events, event.tokens_after or 0))
        self.events += 1

    def graph(self, width: int, height: int) -> list[str]:
        """The context, top row first. Empty if the agent records no tokens."""
        if not (peak := self.peak):
            return []
        columns = [self._column(reading.position, width) for reading in self.context]
        latest = (max(0, bisect_left(columns, column + 1) - 1) for column in range(width))
        return bar_rows([self.context[at].tokens / peak for at in latest], height)

    def compaction_marks(self, width: int) -> str:
        columns = {self._column(position, width) for position in self.compactions}
        return "".join(COMPACTION if column in columns else " " for column in range(width))

    def track(self, problems: dict[int, Problem], width: int) -> list[tuple[str, int]]:
        """For each column, a character and the number of the problem there, or 0."""
        cells = [("·", 0)] * width
        for number, problem in problems.items():
            first, last = (self._column(at, width) for at in (problem.position, problem.end))
            cells[first : last + 1] = [(_SPAN, number)] * (last + 1 - first)
        free = 0  # numbers go on top, and one that would hide another moves right
        for number, problem in problems.items():
            first = max(free, self._column(problem.position, width))
            if (free := first + len(str(number))) <= width:
                cells[first:free] = [(digit, number) for digit in str(number)]
        return cells

    def _column(self, position: int, width: int) -> int:
        return min(width - 1, position * width // max(1, self.events))
