"""The context meter and its graph."""

from __future__ import annotations

from textual.content import Content

from cockpit.analysis.context import Context
from cockpit.analysis.trend import Point, resample
from cockpit.text.display import bar_rows, token_count
from cockpit.widgets.common.lines import FAINT, ZONE_STYLES, muted

_HEADROOM = 1.5  # so that a small context does not fill the graph
_WIDEST_TURN = 3  # columns: a young session's graph grows from the left


def meter(context: Context, at_start: int, width: int) -> Content:
    """What was there before the first prompt is dimmer."""
    filled = min(width, max(1, round(context.tokens / context.window * width)))
    fixed, style = min(filled, round(at_start / context.window * width)), ZONE_STYLES[context.zone]
    parts = ("█" * fixed, f"{style} 55%"), ("█" * (filled - fixed), style)
    return Content.assemble(*parts, ("░" * (width - filled), FAINT))


def scale(context: Context, levels: dict[int, str], width: int) -> Content:
    """Ticks under the meter. One that would run into an earlier one is left out."""
    line = ""
    for tokens, label in sorted(levels.items()):
        column = round(tokens / context.window * width)
        if len(line) <= column < width:
            if column + len(label) < width:
                line = f"{line.ljust(column)}╵{label}"
            else:
                before = label if column - len(label) > len(line) else ""
                line += f"{before}╵".rjust(column + 1 - len(line))
    return muted(line)


def graph(context: Context, points: tuple[Point, ...], width: int, height: int) -> list[Content]:
    """Tokens at each turn, oldest on the left, over an axis that marks the compactions."""
    columns = resample(points, min(width, len(points) * _WIDEST_TURN))
    peak = max(point.tokens for point in points)
    top = max(1, peak, min(context.collapse_at, peak * _HEADROOM))
    rows = bar_rows([point.tokens / top for point in columns], height)
    styles = [f"{_colour(context, point.tokens)} 60%" for point in columns]
    lines = [Content.assemble(*zip(row, styles, strict=True)).simplify() for row in rows]
    return [*lines, _axis(columns, f"max {token_count(peak)}", width)]


def _colour(context: Context, tokens: int) -> str:
    if tokens >= context.collapse_at:
        return "$error"
    return "$primary" if tokens >= context.declining_at else "$success"


def _axis(columns: list[Point], note: str, width: int) -> Content:
    line = "".join("▲" if point.after_compaction else " " for point in columns).rstrip()
    if line and len(line) + len(" compacted") <= width:
        line += " compacted"
    elif line.endswith(f"{' ' * len(' compacted ')}▲"):
        line = line[: -len("compacted ▲")] + "compacted ▲"
    if len(line) + len(note) + 2 <= width:
        line += note.rjust(width - len(line))
    return muted(line)
