"""A session's open problems, each with its old fix if the archive holds one."""

from __future__ import annotations

from collections.abc import Iterable

from cockpit.history.fixes import known_fixes
from cockpit.live.snapshot import OldFix, Trouble
from cockpit.live.transcript import Transcript
from cockpit.parsers.base import file_stamp
from cockpit.paths import Paths
from cockpit.projects import project_name
from cockpit.struggle.episodes import LABELS, Problem
from cockpit.struggle.fixes import fix_text
from cockpit.struggle.signature import gist
from cockpit.text.display import inert, one_line


class FixBook:
    """Remembers each answer until the archive changes."""

    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self._stamp = ""
        self._answers: dict[str, OldFix | None] = {}

    def refresh(self) -> bool:
        """True if an answer may now be different."""
        stamp = file_stamp(self._paths.archive) + file_stamp(f"{self._paths.archive}-wal")
        is_stale = stamp != self._stamp and bool(self._answers)
        self._stamp = stamp
        if is_stale:
            self._answers.clear()
        return is_stale

    def fix_for(self, errors: Iterable[str]) -> OldFix | None:
        for error in filter(None, errors):
            if error not in self._answers:
                self._answers[error] = self._look_up(error)
            if fix := self._answers[error]:
                return fix
        return None

    def _look_up(self, error: str) -> OldFix | None:
        for known in known_fixes(self._paths, error, limit=1):
            project, text = one_line(project_name(known.project)), inert(fix_text(known.fix))
            return OldFix(known.agent, known.session, known.fix.position, project, known.time, text)
        return None


def open_troubles(
    main: Transcript, problems: list[Problem], fixes: FixBook, *, has_ended: bool
) -> tuple[Trouble, ...]:
    """The stuck first, then the newest. An error with a known fix shows from its first failure."""
    troubles = [
        _trouble(p, fixes.fix_for(e.error for e in p.episodes), has_ended)
        for p in problems
        if p.open
    ]
    for error in () if has_ended else main.detector.errors:
        fix = fixes.fix_for([error.text])
        if fix and all(trouble.fix != fix for trouble in troubles):
            subject = _headline(error.text.strip().partition("\n")[0])
            troubles.append(Trouble("failed", 1, subject, error.position, False, fix=fix))
    return tuple(sorted(troubles, key=lambda trouble: (not trouble.is_stuck, -trouble.position)))


def _trouble(problem: Problem, fix: OldFix | None, has_ended: bool) -> Trouble:
    lead, *others = problem.episodes
    is_stuck = problem.stuck and not has_ended
    signs = [f"$ {lead.command}"] if lead.command not in ("", lead.subject) else []
    signs += [episode.title for episode in others]
    signs += [lead.error.partition("\n")[0], *(sign.text for sign in reversed(lead.evidence))]
    news = [sign for sign in signs if lead.subject not in sign and sign not in lead.subject]
    repeats = (lead.command, lead.subject)
    return Trouble(
        label="STUCK" if is_stuck else LABELS[lead.kind],
        count=lead.count,
        subject=_headline(lead.subject) if lead.error else one_line(lead.subject, 200),
        position=lead.evidence[-1].position if lead.evidence else problem.position,
        is_stuck=is_stuck,
        evidence=tuple(one_line(sign, 200) for sign in dict.fromkeys(news) if sign not in repeats),
        cost=str(problem.cost),
        fix=fix,
    )


def _headline(error: str) -> str:
    return one_line(gist(error), 200)
