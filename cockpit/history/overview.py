"""Where a period went: time by day, tokens, tools, and the costliest struggles."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from math import inf

from msgspec import Struct, field

from cockpit.analysis.timesheet import Span, Timesheet, Use, counted_wait, united, without
from cockpit.history.archive import Archive, Session
from cockpit.history.figures import Struggle, Struggles, struggles_of
from cockpit.history.totals import Share, own_timesheet
from cockpit.settings import StruggleSettings

NO_MODEL = "unknown"


class Time(Struct):
    """In seconds. Sessions that ran side by side add up."""

    worked: float = 0
    struggled: float = 0  # a part of `worked`
    waited: float = 0
    estimated: float = 0  # the part of `waited` that no hook saw

    def __add__(self, other: Time) -> Time:
        return Time(*(getattr(self, x) + getattr(other, x) for x in self.__struct_fields__))


class Group(Struct):
    sessions: set[tuple[str, str]] = set()
    use: Use = field(default_factory=Use)


class Overview(Struct):
    days: dict[date, Time] = {}  # those on which something happened, in order
    groups: dict[str, dict[str, Group]] = {}  # by agent, model and team; the busiest first
    tools: Counter[str] = field(default_factory=Counter)  # calls by kind
    struggles: list[tuple[Session, Struggle]] = []  # the costliest first
    problems: Counter[str] = field(default_factory=Counter)  # in whole sessions, by team
    pending: int = 0  # transcripts whose struggles are not worked out yet

    @property
    def time(self) -> Time:
        return sum(self.days.values(), Time())

    @property
    def sessions(self) -> int:
        return sum(len(group.sessions) for group in self.groups["agent"].values())


def overview(
    archive: Archive,
    shares: list[Share],
    settings: StruggleSettings,
    period: tuple[float | None, float | None],
    seconds: float = inf,
) -> Overview:
    """Sums the part of `shares` that lies in the period. `seconds` may go on finding struggles."""
    since, until = period[0] or 0, period[1] or inf
    analysed = [share for share in shares if not share.session.is_diverged]
    struggles = struggles_of(archive, analysed, settings, seconds)
    whole = Overview(pending=len(analysed) - len(struggles))
    families: defaultdict[tuple[str, str], list[Share]] = defaultdict(list)
    for share in sorted(shares, key=lambda one: one.session.subagent):
        families[share.session.agent, share.session.id].append(share)
    days: defaultdict[date, Time] = defaultdict(Time)
    groups = {kind: defaultdict[str, Group](Group) for kind in ("agent", "model", "team")}
    for key, family in families.items():
        owner, major = family[0].session, []
        sheets = [own_timesheet(archive, share) for share in family]
        for share in family:
            found = struggles.get(share.session.transcript, Struggles([], 0))
            whole.problems[owner.team] += found.problems
            major += found.major
            whole.struggles += [
                (share.session, one)
                for one in found.major
                if since <= (one.time or share.session.updated) < until
            ]
        is_active = since <= owner.updated < until
        for name, spent in _spent(sheets, archive.waits(owner.transcript), major).items():
            for day, length in _by_day(spent, since, until):
                setattr(days[day], name, getattr(days[day], name) + length)
                is_active = True
        own = [groups["agent"][owner.agent], *([groups["team"][owner.team]] if owner.team else [])]
        for start, slot in (item for sheet in sheets for item in sheet.slots.items()):
            if since <= (start or owner.updated) < until:
                whole.tools.update(slot.calls)
                for model, use in slot.models.items():
                    for group in (*own, groups["model"][model or NO_MODEL]):
                        group.use.add(use)
                        group.sessions.add(key)
        for group in own if is_active else ():
            group.sessions.add(key)
    whole.days = dict(sorted(days.items()))
    for kind, named in groups.items():
        ranked = sorted(named.items(), key=lambda x: (-x[1].use.read, -len(x[1].sessions), x[0]))
        whole.groups[kind] = {name: group for name, group in ranked if group.sessions}
    whole.struggles.sort(key=lambda one: (-one[1].cost.seconds, -one[1].cost.tokens))
    return whole


def _spent(
    sheets: list[Timesheet], seen: list[tuple[float, float, float]], struggles: list[Struggle]
) -> dict[str, list[Span]]:
    """The fields of Time for a session and its subagents. What the hook saw overrules a guess."""
    held_up = united((start, end) for start, end, is_mid_turn in seen if is_mid_turn)
    worked = without(united(span for sheet in sheets for span in sheet.worked), held_up)
    watched = united((start, end) for start, end, _ in seen)

    def is_guess(wait: Span) -> bool:
        at = bisect_left(watched, (wait[1], 0))
        return not at or watched[at - 1][1] <= wait[0]

    guessed = united(filter(is_guess, (span for sheet in sheets for span in sheet.waited)))
    known = [x for start, end, mid in seen for x in counted_wait(start, end, is_mid_turn=mid > 0)]
    return {
        "worked": worked,
        "struggled": united(span for one in struggles for span in _work_on(one, worked)),
        "waited": without(united([*guessed, *known]), worked),
        "estimated": without(guessed, worked),
    }


def _work_on(struggle: Struggle, worked: list[Span]) -> Iterator[Span]:
    """As much work as it cost, from its start on, so that the chart agrees with its review."""
    since, left = struggle.cost_from or inf, struggle.cost.seconds
    for start, end in worked:
        if left > 0 and (start := max(start, since)) < end:
            yield start, min(end, start + left)
            left -= end - start


def _by_day(spans: list[Span], since: float, until: float) -> Iterator[tuple[date, float]]:
    """The seconds of spans that are in order, cut at each local midnight."""
    day, midnight, seconds = date.min, 0.0, 0.0
    for start, end in spans:
        start, end = max(start, since), min(end, until)
        while start < end:
            if start >= midnight:
                if seconds:
                    yield day, seconds
                day, seconds = date.fromtimestamp(start), 0
                midnight = datetime.combine(day + timedelta(1), datetime.min.time()).timestamp()
            seconds += min(end, midnight) - start
            start = midnight
    if seconds:
        yield day, seconds
