"""A session's open problems, each with its old fix if the archive holds one."""

from __future__ import annotations

from cockpit.analysis.signature import gist
from cockpit.analysis.struggle.episodes import LABELS, Problem
from cockpit.live.archived import Archived
from cockpit.live.snapshot import OldFix, Trouble
from cockpit.live.transcript import Transcript
from cockpit.text.display import one_line


def open_troubles(
    main: Transcript, problems: list[Problem], archived: Archived, *, has_ended: bool
) -> tuple[Trouble, ...]:
    """The stuck first, then the newest. An error with a known fix shows from its first failure."""
    troubles = [
        _trouble(p, archived.fix_for(e.error for e in p.episodes), has_ended)
        for p in problems
        if p.open
    ]
    for error in () if has_ended else main.analysis.struggle.errors:
        fix = archived.fix_for([error.text])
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
