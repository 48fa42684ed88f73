"""Looks up how an error was fixed before. The hook uses it, so it imports little."""

from __future__ import annotations

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress

from msgspec.structs import asdict

from cockpit.analysis.actions import Action
from cockpit.analysis.fixes import Fix, errors_of
from cockpit.analysis.guards import goes_round_a_guard
from cockpit.analysis.remedies import name_at_fault
from cockpit.analysis.shell.outputs import reads_as_error
from cockpit.analysis.signature import signatures
from cockpit.analysis.steps import steps_text
from cockpit.errors import CockpitError
from cockpit.files import private
from cockpit.history.findings import Found, read_findings
from cockpit.paths import Paths

_MOST_DIFF_LINES = 12
_MANY_CAUSES = 3  # different remedies for one error
_LONG_QUOTATION = r"""(?s)"\$\(cat <<.*?(?:\n\w+\n\)"|\Z)|(?<= )"[^"]{120,}"|(?<= )'[^']{120,}'"""
_TEST_FILE = r"(?:^|[\\/])test_[^\\/]*$|(?:[._](?:test|spec)|Tests?)\.\w+$"
_IN_ONE_FILE = r"\w\.\w+(?::\d+|\(\d+,\d+\))|^[×✘]|(?i:assert|expect)"


class KnownFix(Found[Fix], frozen=True):
    """One remedy for one error, with the latest time that it worked."""

    helped: int  # in how many sessions
    failed: int  # in how many it was tried, and the error came again
    rivals: int  # other remedies that worked for the error

    @property
    def fix(self) -> Fix:
        return self.finding

    @property
    def id(self) -> str:
        return _id_of(self.fix)

    @property
    def goes_round_a_guard(self) -> bool:
        return goes_round_a_guard(steps_text(self.fix.steps))

    @property
    def is_sure(self) -> bool:
        """Whether it is small and likely to carry over. Else it is only "seen before"."""
        fix, remedy = self.fix, self.fix.remedy
        if remedy.kind in ("many", "reworded") or self.helped <= self.failed:
            return False
        if self.goes_round_a_guard:
            return False
        if self.helped == 1 and self.rivals + 1 >= _MANY_CAUSES:
            return False
        if remedy.kind == "edit":
            changed = [line for step in fix.steps for line in step.diff if line[0] in "+-"]
            is_local = re.search(_IN_ONE_FILE, fix.error) or re.search(_TEST_FILE, remedy.new)
            is_error = reads_as_error(fix.error)
            return 0 < len(changed) <= _MOST_DIFF_LINES and is_error and not is_local
        if remedy.kind == "argument":  # one path for another depends on where the shell was
            return "/" not in remedy.old or remedy.old.startswith("-")
        # A folder beside the checkout was that day's worktree.
        is_absolute = re.match(r"[/~]|\w:|\.\./\w", remedy.new)
        stays = self.relocated(remedy.new) != remedy.new
        return remedy.kind != "folder" or stays or not is_absolute

    def text(self, cwd: str = "") -> str:
        """For a person or a model in `cwd` to read. The caller says when and where it was."""
        fix = self.fix
        steps = [re.sub(_LONG_QUOTATION, '"…"', x) for x in (fix.command, steps_text(fix.steps))]
        lines = [f"Error: {fix.error}", f"From: {steps[0]}"]
        lines += [f"The agent said: {fix.cause}"] * bool(fix.cause)
        lines += ["It passed after:", steps[1]]
        if self.goes_round_a_guard:
            lines.append("Only seen before: that went round a guard, and mended no cause.")
        elif not self.is_sure:
            lines.append("Only seen before: these steps may not carry over.")
        if self.failed:
            lines.append(f"It helped in {self.helped} of {self.helped + self.failed} tries.")
        return self.relocated("\n".join(lines), cwd)


def known_fixes(
    paths: Paths, error_text: str, project: str | None = None, limit: int = 5
) -> list[KnownFix]:
    """How the error was fixed, the sure fixes first, in `project` alone if one is given.

    Empty for a generic error, and whenever the archive cannot be read.
    """
    keys = signatures(error_text)
    ranked = ranked_fixes(paths, read_findings(paths, keys, project).fixes)
    ranked.sort(key=lambda known: (not known.is_sure, keys.index(known.fix.signature)))
    distinct: dict[object, KnownFix] = {}
    for known in ranked:  # one fix can have several signatures
        distinct.setdefault((known.transcript, known.fix.steps), known)
    return list(distinct.values())[:limit]


def fix_to_give(
    paths: Paths,
    failure: Action,
    project: str | None,
    may_give: Callable[[Found[Fix]], bool],
    before: float | None = None,
) -> KnownFix | None:
    """The fix that the model gets unasked, if any. With `before`, by what was known then."""
    errors = errors_of(failure)
    fixes = read_findings(paths, list(errors), project, before).fixes
    for known in ranked_fixes(paths, [x for x in fixes if not x.finding.helped or may_give(x)]):
        fix, call = known.fix, failure.call
        program = name_at_fault(call, errors[fix.signature]).partition(" ")[0]
        is_for_any_call = fix.remedy.kind in ("command", "edit", "folder", "sandbox")
        is_like = is_for_any_call or program == fix.name.partition(" ")[0]
        if known.is_sure and is_like and fix.remedy.fits(call):
            return known
    return None


def ranked_fixes(paths: Paths, fixes: Iterable[Found[Fix]]) -> list[KnownFix]:
    """Each remedy that has worked and is not marked wrong, the best standing first."""
    tries: defaultdict[tuple[str, str], list[Found[Fix]]] = defaultdict(list)
    for one in fixes:
        tries[one.finding.signature, one.finding.identity].append(one)
    wrong = _marked_wrong(paths) if tries else set()
    worked = {key: [x for x in uses if x.finding.helped] for key, uses in tries.items()}
    known = []
    for key, uses in tries.items():
        if worked[key] and wrong.isdisjoint(mark for x in uses for mark in _marks(x)):
            helped = {one.session for one in worked[key]}
            failed = {one.session for one in uses} - helped
            rivals = sum(other[0] == key[0] and bool(x) for other, x in worked.items()) - 1
            latest = asdict(worked[key][-1])
            known.append(KnownFix(**latest, helped=len(helped), failed=len(failed), rivals=rivals))
    return sorted(known, key=lambda one: (one.failed - one.helped, -one.time))


def mark_wrong(paths: Paths, fix_id: str) -> None:
    """From now on the fix is neither given nor shown, however often it is learned again."""
    fixes = read_findings(paths, None, None).fixes
    meant = {(x.transcript, x.finding.steps) for x in fixes if _id_of(x.finding) == fix_id}
    if not meant:
        raise CockpitError(f"no fix has the id {fix_id!r}; `cockpit fix ERROR` shows the ids")
    marks = {m for x in fixes if (x.transcript, x.finding.steps) in meant for m in _marks(x)}
    with open(paths.wrong_fixes, "a", encoding="ascii", opener=private) as file:
        file.write(" ".join([fix_id, *sorted(marks - {fix_id})]) + "\n")


def _marked_wrong(paths: Paths) -> set[str]:
    with suppress(OSError):
        return set(paths.wrong_fixes.read_text("ascii", "replace").split())
    return set()


def _marks(one: Found[Fix]) -> tuple[str, str]:
    """Hashes, so no text outlasts `forget`. The second holds when signatures change."""
    return _id_of(one.finding), short_hash(one.session, one.finding.time, one.finding.error)


def _id_of(fix: Fix) -> str:
    return short_hash(fix.signature, fix.identity)


def short_hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:8]
