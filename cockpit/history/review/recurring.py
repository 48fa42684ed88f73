"""The errors that strike in more than one session, and what they have cost."""

from __future__ import annotations

from collections import defaultdict

from msgspec import Struct
from msgspec.structs import replace

from cockpit.analysis.clock import Cost
from cockpit.analysis.session import analyse
from cockpit.analysis.signature import gist, line_signature
from cockpit.history.archive import Archive, Session
from cockpit.history.totals import own_shares
from cockpit.settings import StruggleSettings


class _Sighting(Struct):
    """One error in one episode."""

    session: Session
    error: str
    time: float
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


def recurring_errors(
    archive: Archive, since: float, settings: StruggleSettings, among: list[int] | None = None
) -> list[Recurring]:
    """Costliest first, of the transcripts `among` or of all. What a fork copied counts once."""
    wanted = None if among is None else set(among)
    found: defaultdict[str, list[_Sighting]] = defaultdict(list)
    every_failure = replace(settings, failure_loop=1, failures_in_a_row=0)
    for session, own in own_shares(archive, archive.select("1")):
        if session.updated < since or (wanted is not None and session.transcript not in wanted):
            continue
        start = session.length - own.events
        analysis = analyse(archive.stream(session.transcript, start), every_failure, start)
        for episode in analysis.struggle.episodes:
            time = episode.last_time or session.updated
            for error, count in episode.errors if time >= since else ():
                if signature := line_signature(error):
                    cost = episode.cost.share(count / episode.count)
                    found[signature].append(
                        _Sighting(session, error, time, count, cost, episode.resolved)
                    )
    errors = [error for error in map(_summed, found.values()) if len(error.sessions) > 1]
    return sorted(errors, key=lambda e: (-e.cost.seconds, -e.cost.tokens, -e.cost.calls, e.error))


def _summed(sightings: list[_Sighting]) -> Recurring:
    sightings.sort(key=lambda one: -one.time)
    return Recurring(
        error=sightings[0].error,
        failures=sum(one.failures for one in sightings),
        cost=sum((one.cost for one in sightings), Cost()),
        last_seen=sightings[0].time,
        resolved=any(one.resolved for one in sightings),
        sessions=list({(s.session.agent, s.session.id): s.session for s in sightings}.values()),
    )
