"""What a review says, in parts that the screen, plain text and Markdown each lay out."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from cockpit.projects import is_within, project_name
from cockpit.review.session import Review
from cockpit.review.timeline import COMPACTION, Timeline
from cockpit.struggle.episodes import Episode, Problem
from cockpit.struggle.steps import Step, step_lines
from cockpit.text.display import day, inert, one_line, plural, token_count

CLEAN = "Nothing to review: this session had no struggle."


class Section(Struct, frozen=True):
    heading: str
    lines: list[str]  # inert
    is_diff: bool = False


def facts(review: Review) -> str:
    parts = (day(review.started), review.agent, project_name(review.cwd), str(review.spent))
    return one_line(" · ".join(filter(None, parts)), 200)


def legend(timeline: Timeline) -> str:
    peak = timeline.peak
    context = f"context, peak {token_count(peak)}" if peak else "context unknown"
    compactions = len(timeline.compactions)
    return (
        f"{context} · {COMPACTION} {plural(compactions, 'compaction')}" if compactions else context
    )


def outcome(problem: Problem) -> str:
    """Such as `resolved · 4m, 12k tokens, 9 calls`."""
    return " · ".join(filter(None, (problem.lead.status, str(problem.cost))))


def sections(problem: Problem, cwd: str) -> list[Section]:
    """The error, the fix, what was tried before it, and the signs. Empty ones are left out."""
    lead, *others = problem.episodes
    fix = next((episode.fix for episode in problem.episodes if episode.fix), ())
    tried = sorted(
        {step for episode in problem.episodes for step in episode.attempts} - set(fix),
        key=lambda step: (step.position, step.subject, step.old, step.new),
    )
    command = [f"$ {one_line(lead.command, 300)}"] if lead.command else []
    unexplained = ["It passed with no edit or command in between."] * (lead.kind == "failure_loop")
    found = [
        Section("Error", command + lead.error.splitlines()),
        Section("Tried", [line for step in _relative(tried, cwd) for line in _in_brief(step)]),
        Section("Fix", fix_lines(fix, cwd) or unexplained * lead.resolved, is_diff=bool(fix)),
        Section("Signs", _signs(lead) + [f"also {episode.title}" for episode in others]),
    ]
    return [replace(s, lines=inert("\n".join(s.lines)).split("\n")) for s in found if s.lines]


def fix_lines(steps: Iterable[Step], cwd: str) -> list[str]:
    return step_lines(_relative(steps, cwd))


def _signs(episode: Episode) -> list[str]:
    """Those that are alike stand once, with their count."""
    texts = [sign.text for sign in episode.evidence]
    return [
        f"{n}x {text}" if (n := texts.count(text)) > 1 else text for text in dict.fromkeys(texts)
    ]


def _in_brief(step: Step) -> list[str]:
    changed = [line for line in step.diff if line[0] in "+-" and line[1:].strip()]
    shown = next((line for line in changed if line[0] == "+"), changed[0] if changed else "")
    return [
        one_line(step.label, 200),
        *([f"  {shown[0]} {one_line(shown[1:], 100)}"] if shown else []),
    ]


def _relative(steps: Iterable[Step], cwd: str) -> list[Step]:
    return [
        replace(step, subject=step.subject[len(cwd) :].lstrip("\\/"))
        if cwd and step.verb != "ran" and is_within(step.subject, cwd)
        else step
        for step in steps
    ]
