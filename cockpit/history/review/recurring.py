"""The errors that strike in more than one session, and what they have cost."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from cockpit.analysis.clock import Cost
from cockpit.analysis.session import analyse
from cockpit.analysis.signature import gist, line_signature
from cockpit.history.archive import Archive, Session
from cockpit.history.figures import Figure
from cockpit.history.totals import own_shares
from cockpit.model import Event
from cockpit.settings import StruggleSettings


class _Sighting(Struct):
    """One error in one episode."""

    signature: str
    error: str
    time: float | None
    failures: int
    cost: Cost
    resolved: bool


class Recurring(Struct, frozen=True):
    error: str  # as it was last printed
    failures: int
    cost: Cost
    last_seen: float
    resolved: bool  # in any of the sessions
    sessions: list[Session]  # the latest first

    @property
    def headline(self) -> str:
        return gist(self.error)


def _sightings(events: Iterable[Event], settings: StruggleSettings, start: int) -> list[_Sighting]:
    every_failure = replace(settings, failure_loop=1, failures_in_a_row=0)
    return [
        _Sighting(signature, error, e.last_time, count, e.cost.share(count / e.count), e.resolved)
        for e in analyse(events, every_failure, start).struggle.episodes
        for error, count in e.errors
        if (signature := line_signature(error))
    ]


ERRORS = Figure("errors", list[_Sighting], _sightings)


def recurring_errors(
    archive: Archive, since: float, settings: StruggleSettings, among: list[int] | None = None
) -> list[Recurring]:
    """Costliest first, of the transcripts `among` or of all. What a fork copied counts once."""
    wanted = None if among is None else set(among)
    recent = archive.select("updated >= ?", since)
    shares = own_shares(archive, [x for x in recent if wanted is None or x.transcript in wanted])
    sightings = ERRORS.of(archive, shares, settings)
    found: defaultdict[str, list[tuple[float, Session, _Sighting]]] = defaultdict(list)
    for session in (share.session for share in shares):
        for one in sightings.get(session.transcript, ()):
            if (time := one.time or session.updated) >= since:
                found[one.signature].append((time, session, one))
    errors = [error for error in map(_summed, found.values()) if len(error.sessions) > 1]
    return sorted(errors, key=lambda e: (-e.cost.seconds, -e.cost.tokens, -e.cost.calls, e.error))


def _summed(seen: list[tuple[float, Session, _Sighting]]) -> Recurring:
    times, sessions, sightings = zip(*sorted(seen, key=lambda one: -one[0]), strict=True)
    return Recurring(
        error=sightings[0].error,
        failures=sum(one.failures for one in sightings),
        cost=sum((one.cost for one in sightings), Cost()),
        last_seen=times[0],
        resolved=any(one.resolved for one in sightings),
        sessions=list({(one.agent, one.id): one for one in sessions}.values()),
    )
