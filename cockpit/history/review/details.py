"""What a review says, in parts that the screen, plain text and Markdown each lay out."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from textwrap import dedent
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from cockpit.analysis.steps import Step, step_lines
from cockpit.analysis.struggle.episodes import Episode, Problem
from cockpit.history.review.session import Review
from cockpit.history.review.timeline import COMPACTION, Timeline
from cockpit.projects import project_name, relative_path
from cockpit.text.display import day, inert, one_line, plural, token_count

CLEAN = "Nothing to review: this session had no struggle."


class Section(Struct, frozen=True):
    heading: str
    lines: list[str]  # inert
    form: Literal["text", "diff", "list"] = "text"  # a list's lines may be cut to fit


def facts(review: Review) -> str:
    parts = (day(review.started), review.agent, project_name(review.cwd), str(review.spent))
    return one_line(" · ".join(filter(None, parts)), 200)


def activity(review: Review) -> list[str]:
    """The facts that the Activity pane shows, for the whole session, and its known slips."""
    slips = [
        f"slipped as in {plural(len(lesson.sessions) - 1, 'other session')}"
        f" (lesson {lesson.decision.id}): {lesson.decision.text}"
        for lesson in review.lessons
    ]
    return [one_line(fact, 300) for fact in (*review.summary.facts(), *slips)]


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
    """The error, its cause and fix, what was tried, and the signs. Empty ones are left out."""
    lead, *others = problem.episodes
    fix = next((episode.fix for episode in problem.episodes if episode.fix and lead.resolved), ())
    tried = sorted(
        {step for episode in problem.episodes for step in episode.attempts} - set(fix),
        key=lambda step: (step.position, step.subject, step.old, step.new),
    )
    command = [f"$ {one_line(lead.command)}"] if lead.command else []
    error = lead.error.replace(f"{cwd}/", "") if len(cwd) > 1 else lead.error
    found = [
        Section("Error", command + error.splitlines()),
        Section("Cause, as the agent gave it", [problem.cause] * bool(problem.cause)),
        Section("Fix", step_lines(map(_dedented, _relative(fix, cwd))), "diff")
        if fix
        else _no_fix(lead),
        Section("Tried", _in_brief(_relative(tried, cwd)), "list"),
        Section("Signs", _signs(lead) + [f"also {episode.title}" for episode in others]),
    ]
    return [replace(s, lines=inert("\n".join(s.lines)).split("\n")) for s in found if s.lines]


def _no_fix(lead: Episode) -> Section:
    just_passed = lead.resolved and lead.kind in ("failure_loop", "rerun")
    return Section("Fix", ["None seen: no edit or command came before the pass."] * just_passed)


def _signs(episode: Episode) -> list[str]:
    """A line for each sign. Those that are alike stand once, with their count."""
    texts = [sign.text for sign in episode.evidence]
    return [
        f"{n}x {text}" if (n := texts.count(text)) > 1 else text for text in dict.fromkeys(texts)
    ]


def _in_brief(steps: list[Step]) -> list[str]:
    """A line for each step, and under a file's name one line of each edit to it."""
    lines = []
    for label, alike in groupby(steps, key=lambda step: step.label):
        lines.append(one_line(label, 200))
        for step in alike:
            changed = [line for line in step.diff if line[0] in "+-" and line[1:].strip()]
            if shown := min(changed, key=lambda line: line[0] != "+", default=""):
                lines.append(f"  {shown[0]} {one_line(shown[1:], 100)}")
    return lines


def _dedented(step: Step) -> Step:
    """The edit without the indentation that all its lines share, for a narrow pane."""
    both = dedent(f"{step.old}\n{step.new}").split("\n")
    split = step.old.count("\n") + 1
    return replace(step, old="\n".join(both[:split]), new="\n".join(both[split:]))


def _relative(steps: Iterable[Step], cwd: str) -> list[Step]:
    return [
        replace(step, subject=relative_path(step.subject, cwd)) if step.verb != "ran" else step
        for step in steps
    ]
