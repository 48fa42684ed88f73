"""Finds the errors of environment and usage that strike in one session after another."""

from __future__ import annotations

import re
from collections import defaultdict

from msgspec import Struct

from cockpit.analysis.fixes import Failure, Fix
from cockpit.analysis.guards import goes_round_a_guard
from cockpit.analysis.remedies import mentions
from cockpit.analysis.shell.outputs import EXCEPTION, NOT_TAKEN
from cockpit.analysis.steps import steps_text
from cockpit.history.findings import Findings, Found
from cockpit.history.fixes import KnownFix, ranked_fixes
from cockpit.paths import Paths

FEWEST_SESSIONS = 3

# These say by themselves that the call, or the place where it ran, was at fault.
_MISUSE = (
    rf"{NOT_TAKEN}|(?i:command not found|is not recognized as|no module named"
    r"|(?:unknown|invalid|no such) (?:\w+ )?(?:skill|tool|field|column|choice|option|command)"
    r"|(?:script|type|task|recipe|target) .{0,40}not found|missing script|accepts at most"
    r"|externally.managed|not a git repository|inputvalidationerror|deprecated"
    r"|not (?:installed|supported|permitted)|read-only file system)"
)
# Without a remedy, these are a guess at a file that is not there.
_ABSENT = r"(?i)no matches found|no such file|unknown revision|does not exist"
# These fail for the state of a branch, which no instruction changes.
_OF_BRANCHES = r"git (?:push|pull|fetch|merge|rebase|branch|cherry-pick|checkout|switch|stash|tag)"


class Slip(Struct):
    """One cause, with its failures, the oldest first. Its errors may differ."""

    failures: list[Found[Failure]]
    fixes: list[Found[Fix]]  # each time that its remedy worked

    @property
    def sessions(self) -> list[str]:
        return list(dict.fromkeys(one.session for one in self.failures))

    @property
    def calls(self) -> list[Found[Failure]]:
        """One for each failed call."""
        return list({_call(one): one for one in reversed(self.failures)}.values())[::-1]


def find_slips(paths: Paths, findings: Findings) -> list[Slip]:
    """The slips among the findings, the most frequent first."""
    failures: defaultdict[str, list[Found[Failure]]] = defaultdict(list)
    fixes: defaultdict[str, list[Found[Fix]]] = defaultdict(list)
    for failure in findings.failures:
        failures[failure.finding.signature].append(failure)
    for fix in findings.fixes:
        fixes[fix.finding.signature].append(fix)

    by_cause: defaultdict[str, Slip] = defaultdict(lambda: Slip([], []))
    for signature, struck in failures.items():
        if _is_a_guard(fixes[signature]):
            continue
        ranked = ranked_fixes(paths, fixes[signature])
        reworded = [one for one in ranked if one.fix.remedy.kind == "reworded" and one.helped > 1]
        known = next(iter([*filter(_teaches, ranked), *reworded]), None)
        slip = by_cause[_cause(signature, known)]
        slip.failures += [one for one in struck if not known or _is_like(one.finding, known.fix)]
        slip.fixes += _uses(known, fixes[signature]) if known else []

    slips: list[Slip] = []
    for slip in sorted(by_cause.values(), key=lambda x: (not x.fixes, -len(x.sessions))):
        slip.failures.sort(key=lambda one: one.time)
        slip.fixes.sort(key=lambda one: one.time)
        if (
            len(slip.sessions) >= FEWEST_SESSIONS
            and _is_a_slip(slip)
            and not _is_among(slip, slips)
        ):
            slips.append(slip)
    return sorted(slips, key=lambda slip: -len(slip.sessions))


def _is_a_guard(fixes: list[Found[Fix]]) -> bool:
    """Whether the agents mostly forced their way past the error."""
    return 2 * sum(goes_round_a_guard(steps_text(x.finding.steps)) for x in fixes) > len(fixes)


def _teaches(known: KnownFix) -> bool:
    if known.fix.remedy.kind == "edit":  # only where a hook refused the file as it was
        return known.fix.was_denied
    return known.is_sure


def _cause(signature: str, known: KnownFix | None) -> str:
    """The key of an error's slip. Errors that one folder or one command cures share it."""
    if known and known.fix.remedy.kind == "folder":
        return f"cd {folder_of(known)}"
    if known and known.fix.remedy.kind == "command":
        return f"$ {known.fix.identity}"
    return signature


def folder_of(fix: Found[Fix]) -> str:
    """Where the call had to run, in the checkout. A `cd` that missed was meant from the root."""
    remedy = fix.finding.remedy
    folder = fix.relocated(remedy.new)
    return "." if remedy.old and folder != remedy.new else folder


def _is_like(failure: Failure, fix: Fix) -> bool:
    """Whether the remedy bears on this call: one message may come from unrelated ones."""
    if fix.remedy.kind == "quotes":
        return failure.name == fix.name
    old = "" if fix.remedy.kind == "folder" else fix.remedy.old
    return not old or mentions(failure.command, old)


def _uses(known: KnownFix, fixes: list[Found[Fix]]) -> list[Found[Fix]]:
    identity = known.fix.identity
    worked = (x for x in fixes if x.finding.helped and x.finding.identity == identity)
    return [x for x in worked if not goes_round_a_guard(steps_text(x.finding.steps))]


def _is_a_slip(slip: Slip) -> bool:
    """Whether it is one: by its words, or as the same small remedy was needed again and again."""
    latest = slip.failures[-1].finding
    cured = len({one.session for one in slip.fixes})
    kind = slip.fixes[-1].finding.remedy.kind if slip.fixes else None
    is_of_branches = re.match(_OF_BRANCHES, latest.name)
    if kind == "reworded" and (is_of_branches or re.search(f"{_ABSENT}|{EXCEPTION}", latest.error)):
        return False
    if kind == "edit":
        return 2 * cured > len(slip.sessions)
    if re.search(_MISUSE, latest.error) and kind != "command":  # an install cures it for good
        return bool(cured) or not re.search(_ABSENT, latest.error)
    return cured > 1 and not (kind == "command" and is_of_branches)


def _is_among(slip: Slip, others: list[Slip]) -> bool:
    """Whether its calls are mostly those of others, which printed several errors."""
    taken = {_call(one) for other in others for one in other.failures}
    return 2 * sum(_call(one) in taken for one in slip.calls) > len(slip.calls)


def _call(one: Found[Failure]) -> tuple[int, int]:
    return one.transcript, one.finding.position
