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

_Attempt = Found[Failure] | Found[Recovery]  # a call that failed, or passed at last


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
    """The errors in the transcripts `among` or in all, costliest first. Copies count once."""
    recent = {one.transcript: one for one in archive.select("updated >= ?", since)}
    sessions = recent if among is None else {n: recent[n] for n in among if n in recent}
    findings = read_findings(archive.paths, None, None)
    # A call counts under its most telling error, which is its first.
    calls = {(x.transcript, x.finding.position): x for x in reversed(findings.failures)}
    by_error: defaultdict[str, list[_Attempt]] = defaultdict(list)
    attempts: list[_Attempt] = [*calls.values(), *findings.recoveries]
    for attempt in sorted(attempts, key=lambda attempt: (attempt.time, attempt.finding.position)):
        if attempt.time >= since and attempt.transcript in sessions:
            by_error[attempt.finding.signature].append(attempt)
    summed = (_summed(one, sessions, settings.calls_apart) for one in by_error.values())
    errors = [error for error in summed if len(error.sessions) > 1 and line_signature(error.error)]
    return sorted(errors, key=lambda e: (-e.cost.seconds, -e.cost.tokens, -e.cost.calls, e.error))


def _summed(attempts: list[_Attempt], sessions: dict[int, Session], calls_apart: int) -> Recurring:
    """Sums an error's cost: its failing calls, and what lay between each and the next attempt."""
    failing: dict[int, Cost] = {}  # by transcript, what it had spent at its last failure
    struck: list[Session] = []
    error, last_seen, cost, resolved = "", 0.0, Cost(), False
    for attempt in attempts:
        finding, before = attempt.finding, failing.pop(attempt.transcript, None)
        goes_on = before is not None and finding.spent.calls - before.calls <= calls_apart
        if before and goes_on:
            cost += finding.spent - before
        if isinstance(finding, Recovery):
            resolved |= goes_on
        else:
            failing[attempt.transcript] = finding.spent
            error, last_seen = finding.error, attempt.time
            cost += Cost() if goes_on else Cost(calls=1)
            struck.append(sessions[attempt.transcript])
    latest_first = {(one.agent, one.id): one for one in reversed(struck)}
    return Recurring(error, len(struck), cost, last_seen, resolved, list(latest_first.values()))
