"""The errors that strike in more than one session, and what they have cost."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from cockpit.analysis.actions import Action, Actions
from cockpit.analysis.clock import Clock
from cockpit.analysis.shell.commands import Run
from cockpit.analysis.shell.outputs import telling_lines, window
from cockpit.analysis.signature import gist, line_signature
from cockpit.analysis.struggle.episodes import Cost
from cockpit.history.archive import Archive, Session
from cockpit.history.totals import own_shares
from cockpit.model import Event
from cockpit.settings import StruggleSettings


class Strike(Struct):
    """One error in one transcript, from its first failure to the pass, or else to its last."""

    signature: str
    error: str
    time: float | None
    run: Run
    output: str  # while it may still be resolved
    began: Cost
    ended: Cost
    failures: int = 1
    resolved: bool = False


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
    found: defaultdict[str, list[tuple[Session, Strike]]] = defaultdict(list)
    for transcript, own in own_shares(archive, archive.select("1")):
        if transcript.updated < since or (
            wanted is not None and transcript.transcript not in wanted
        ):
            continue
        start = transcript.length - own.events
        events = enumerate(archive.stream(transcript.transcript, start), start)
        for strike in _strikes(events, settings.calls_apart):
            if (strike.time or transcript.updated) >= since:
                found[strike.signature].append((transcript, strike))
    errors = [error for error in map(_summed, found.values()) if len(error.sessions) > 1]
    return sorted(errors, key=lambda e: (-e.cost.seconds, -e.cost.tokens, -e.cost.calls, e.error))


def _summed(strikes: list[tuple[Session, Strike]]) -> Recurring:
    strikes.sort(key=lambda pair: -(pair[1].time or pair[0].updated))
    session, latest = strikes[0]
    return Recurring(
        error=latest.error,
        failures=sum(strike.failures for _, strike in strikes),
        cost=sum((strike.ended - strike.began for _, strike in strikes), Cost()),
        last_seen=latest.time or session.updated,
        resolved=any(strike.resolved for _, strike in strikes),
        sessions=list({(one.agent, one.id): one for one, _ in strikes}.values()),
    )


def _strikes(events: Iterable[tuple[int, Event]], calls_apart: int) -> list[Strike]:
    actions, clock = Actions(), Clock()
    strikes: list[Strike] = []
    ongoing: dict[str, Strike] = {}
    for position, event in events:
        clock.add(event)
        if (action := actions.add(position, event)) and action.command:
            for strike in list(ongoing.values()):
                if clock.calls - strike.ended.calls > calls_apart:
                    ongoing.pop(strike.signature).output = ""
                elif action.settles(strike.run, strike.output):
                    strike.resolved, strike.ended = True, clock.spent
                    ongoing.pop(strike.signature).output = ""
            if failure := _failure(action, clock):
                _join(failure, ongoing, strikes)
    return strikes


def _failure(action: Action, clock: Clock) -> Strike | None:
    error = next(iter(telling_lines(action.output)), "") if action.verdict == "failed" else ""
    if not (signature := error and line_signature(error)):
        return None
    began, output = clock.spent - Cost(calls=1), window(action.output)
    return Strike(signature, error, clock.time, action.run, output, began, clock.spent)


def _join(failure: Strike, ongoing: dict[str, Strike], strikes: list[Strike]) -> None:
    strike = ongoing.setdefault(failure.signature, failure)
    if strike is failure:
        strikes.append(strike)
    else:
        strike.failures += 1
        strike.time, strike.ended = failure.time, failure.ended
        strike.run, strike.output = failure.run, failure.output
