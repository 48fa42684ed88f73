"""The overview as plain rows, which the command prints and the app colours."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date, timedelta

from cockpit.history.overview import Group, Overview, Time
from cockpit.text.display import plural, token_count

WORKED, STRUGGLED, WAITED = "█", "▚", "░"

_MOST_ROWS = 32


def hours(seconds: float) -> str:
    """12m, 3.4h, 120h."""
    if seconds < 3570:
        return f"{max(1, round(seconds / 60))}m" if seconds >= 1 else "-"
    return f"{seconds / 3600:.{int(seconds < 359_800)}f}h"


def waited(time: Time) -> str:
    return "~" * (time.estimated >= 1) + hours(time.waited)


def legend(overview: Overview) -> list[str]:
    time = overview.time
    struggled = "…" if overview.pending else hours(time.struggled).replace("-", "none")
    parts = [
        f"{WORKED} worked {hours(time.worked)}",
        f"{STRUGGLED} of it struggled {struggled}",
        f"{WAITED} waited for you {waited(time)}",
    ]
    if time.estimated >= 1:
        share = "" if time.waited - time.estimated < 1 else f"{hours(time.estimated)} "
        parts.append(f"~ {share}estimated: no hook saw it")
    return parts


def chart(days: dict[date, Time], width: int) -> list[str]:
    """A heading and a bar for each day, or for each week or month of a long period."""
    if not days:
        return []
    rows = _rows(days)
    room = max(4, width - 31)
    longest = max(time.worked + time.waited for _, time in rows) or 1
    lines = [f"{'':{11 + room}}{'work':>6}{'strug':>7}{'wait':>7}"]
    for at, (label, time) in enumerate(rows):
        if time == Time() and at and rows[at - 1][1] == time:  # several idle rows make one
            lines[-1] = "    ⋮"
            continue
        plain, worked, whole = (
            round(room * seconds / longest)
            for seconds in (time.worked - time.struggled, time.worked, time.worked + time.waited)
        )
        if time.struggled >= 60:  # however thin, it shows
            worked, whole = max(1, worked), max(1, whole)
            plain = min(plain, worked - 1)
        bar = WORKED * plain + STRUGGLED * (worked - plain) + WAITED * (whole - worked)
        figures = f"{hours(time.worked):>6}{hours(time.struggled):>7}{waited(time):>7}"
        lines.append(f"{label:11}{bar or '▏' * (time.worked > 0):{room}}{figures}")
    return lines


def usage_table(kind: str, groups: dict[str, Group]) -> list[list[str]]:
    """A header and rows. The cost has a column only where an agent reported one."""
    has_cost = any(group.use.cost is not None for group in groups.values())
    rows = [[kind.upper(), "SESSIONS", "READ", "WRITTEN", "COST"]]
    for name, group in groups.items():
        use = group.use
        tokens = [token_count(count) if count else "-" for count in (use.read, use.written)]
        cost = "-" if use.cost is None else f"${use.cost:,.2f}"
        rows.append([name, f"{len(group.sessions):,}", *tokens, cost])
    return [row[: 4 + has_cost] for row in rows]


def tool_counts(overview: Overview) -> list[str]:
    return [f"{kind.replace('_', ' ')} {calls:,}" for kind, calls in overview.tools.most_common()]


def size(overview: Overview) -> str:
    return f"{plural(overview.sessions, 'session')}, {plural(overview.tools.total(), 'tool call')}"


def _rows(days: dict[date, Time]) -> list[tuple[str, Time]]:
    first, last = min(days), max(days)
    scales: tuple[tuple[str, Callable[[date], date]], ...] = (
        ("%a %b %d", lambda day: day),
        ("wk %b %d", lambda day: day - timedelta(day.weekday())),
        ("%b %Y", lambda day: day.replace(day=1)),
    )
    length = (last - first).days
    form, start_of = scales[(length >= _MOST_ROWS) + (length >= 7 * _MOST_ROWS)]
    is_short = length < 7 * _MOST_ROWS  # then the idle rows show too
    every = [first + timedelta(n) for n in range(length + 1)] if is_short else list(days)
    rows = {start_of(day): Time() for day in every}
    for day, time in days.items():
        rows[start_of(day)] += time
    return [(start.strftime(form), time) for start, time in rows.items()]
