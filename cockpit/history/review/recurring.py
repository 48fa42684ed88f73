"""The errors that strike in more than one session, and what they have cost."""

from __future__ import annotations

from collections import defaultdict

from msgspec import Struct

from cockpit.analysis.clock import Cost
from cockpit.analysis.fixes import Failure, Recovery
from cockpit.analysis.signature import gist, line_signature
from cockpit.history.archive import Archive, Session
from cockpit.history.findings import Found, read_findings
from cockpit.settings import StruggleSettings

_Sign = Found[Failure] | Found[Recovery]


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
    recent = {one.transcript: one for one in archive.select("updated >= ?", since)}
    sessions = recent if among is None else {n: recent[n] for n in among if n in recent}
    findings = read_findings(archive.paths, None, None)
    # A call counts under its most telling error, which is its first.
    calls = {(x.transcript, x.finding.position): x for x in reversed(findings.failures)}
    by_error: defaultdict[str, list[_Sign]] = defaultdict(list)
    signs: list[_Sign] = [*calls.values(), *findings.recoveries]
    for sign in sorted(signs, key=lambda sign: (sign.time, sign.finding.position)):
        if sign.time >= since and sign.transcript in sessions:
            by_error[sign.finding.signature].append(sign)
    summed = (_summed(one, sessions, settings.calls_apart) for one in by_error.values())
    errors = [error for error in summed if len(error.sessions) > 1 and line_signature(error.error)]
    return sorted(errors, key=lambda e: (-e.cost.seconds, -e.cost.tokens, -e.cost.calls, e.error))


def _summed(signs: list[_Sign], sessions: dict[int, Session], calls_apart: int) -> Recurring:
    """An error costs its failing calls, and what lay between each and the next, or the pass."""
    failing: dict[int, Cost] = {}  # by transcript, what it had spent at its last failure
    struck: list[Session] = []
    error, last_seen, cost, resolved = "", 0.0, Cost(), False
    for sign in signs:
        finding, before = sign.finding, failing.pop(sign.transcript, None)
        goes_on = before is not None and finding.spent.calls - before.calls <= calls_apart
        if before and goes_on:
            cost += finding.spent - before
        if isinstance(finding, Recovery):
            resolved |= goes_on
        else:
            failing[sign.transcript], error, last_seen = finding.spent, finding.error, sign.time
            cost += Cost() if goes_on else Cost(calls=1)
            struck.append(sessions[sign.transcript])
    latest_first = {(one.agent, one.id): one for one in reversed(struck)}
    return Recurring(error, len(struck), cost, last_seen, resolved, list(latest_first.values()))
