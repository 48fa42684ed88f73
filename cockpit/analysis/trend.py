"""How a session's context has grown, in bounded memory."""

import math

from msgspec import Struct
from msgspec.structs import replace

from cockpit.analysis.context import Context
from cockpit.model import Compaction, Event, Usage

_POINTS_KEPT = 256
_TURNS_AVERAGED = 10


class Point(Struct, frozen=True, array_like=True, gc=False):
    tokens: int
    after_compaction: bool = False


class Forecast(Struct, frozen=True):
    turns: int  # requests to the model
    tokens: int  # the next level that matters


class Trend(Struct, omit_defaults=True):
    points: list[Point] = []
    recent: list[int] = []  # the tokens of the last few turns
    turns_per_point: int = 1
    turns: int = 0
    last_request: str = ""

    def add(self, event: Event) -> None:
        if event.subagent:
            return
        if isinstance(event, Compaction):
            self.recent.clear()
            self.last_request = ""
            self._append(Point(event.tokens_after or 0, after_compaction=True))
        elif isinstance(event, Usage):
            self._add_reading(event)

    def forecast(self, context: Context | None) -> Forecast | None:
        """At the rate of the last few turns. None while the context does not grow."""
        if context is None or len(self.recent) < 3:
            return None
        rate = (self.recent[-1] - self.recent[0]) / (len(self.recent) - 1)
        collapse_at = None if context.zone == "collapse" else context.collapse_at
        levels = (collapse_at, context.compacts_at, context.window)
        ahead = [level for level in levels if level and level > context.tokens]
        if rate <= 0 or not ahead:
            return None
        return Forecast(math.ceil((min(ahead) - context.tokens) / rate), min(ahead))

    def _add_reading(self, usage: Usage) -> None:
        is_correction = bool(usage.id) and usage.id == self.last_request
        self.last_request = usage.id
        if is_correction:
            self.recent.pop()
        else:
            self.turns += 1
        self.recent = [*self.recent[-_TURNS_AVERAGED:], usage.tokens]
        if self.points and (is_correction or self.turns % self.turns_per_point):
            self.points[-1] = replace(self.points[-1], tokens=usage.tokens)
        else:
            self._append(Point(usage.tokens))

    def _append(self, point: Point) -> None:
        self.points.append(point)
        if len(self.points) > _POINTS_KEPT:
            self.points = resample(self.points, _POINTS_KEPT // 2)
            self.turns_per_point *= 2


def resample(points: list[Point] | tuple[Point, ...], count: int) -> list[Point]:
    """Exactly `count` points. Each is the last of its stretch, and no compaction is lost."""
    sampled, taken = [], 0
    for column in range(1, count + 1):
        stop = math.ceil(column * len(points) / count)
        compacted = any(point.after_compaction for point in points[taken:stop])
        sampled.append(Point(points[stop - 1].tokens, compacted))
        taken = stop
    return sampled
