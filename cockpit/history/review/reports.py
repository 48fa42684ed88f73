"""Reviews as plain text, Markdown and JSON."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from cockpit.analysis.clock import Cost
from cockpit.analysis.struggle.episodes import Episode, Problem
from cockpit.history.review.details import CLEAN, activity, facts, legend, outcome, sections
from cockpit.history.review.recurring import Recurring
from cockpit.history.review.session import Review
from cockpit.projects import project_name
from cockpit.text.display import day, one_line, rfc3339
from cockpit.text.markdown import escaped, fenced

_TIMELINE_WIDTH = 48
_MINOR = "Minor"
_CHECK_FIELDS = ("call", "position", "command", "kind", "verdict")


def review_text(review: Review) -> str:
    lines = [one_line(review.title), facts(review), *activity(review), "", *_timeline(review), ""]
    for number, problem in _major(review):
        lines += [f"{number}. {problem.lead.title}", f"   {_outcome(review, problem)}"]
        for section in sections(problem, review.cwd):
            lines += [f"   {section.heading}", *(f"     {line}" for line in section.lines)]
        lines.append("")
    if minor := _minor(review):
        lines += [_MINOR, *minor]
    return "\n".join(lines if review.problems else [*lines, CLEAN]).rstrip()


def review_markdown(review: Review) -> str:
    blocks = [f"# {escaped(review.title)}", escaped(facts(review)), _listed(activity(review))]
    blocks.append(_fenced(_timeline(review)))
    for number, problem in _major(review):
        blocks += [f"## {number}. {escaped(problem.lead.title)}", _outcome(review, problem)]
        for section in sections(problem, review.cwd):
            language = "diff" if section.form == "diff" else "text"
            blocks += [f"### {section.heading}", _fenced(section.lines, language)]
    if minor := _minor(review):
        blocks += [f"## {_MINOR}", _listed(minor)]
    return "\n\n".join(filter(None, blocks if review.problems else [*blocks, CLEAN]))


def review_json(review: Review) -> dict[str, Any]:
    episodes = [
        {**_episode(episode), "problem": number, "dismissed": problem not in review.waiting}
        for number, problem in review.numbered.items()
        for episode in problem.episodes
    ]
    return {
        "session": review.session,
        "agent": review.agent,
        "title": review.title,
        "cwd": review.cwd,
        "started": rfc3339(review.started),
        "cost": _cost(review.spent),
        "episodes": episodes,
        "checks": [
            {name: getattr(check, name) for name in _CHECK_FIELDS} for check in review.checks
        ],
        "lessons": [{"id": x.decision.id, "text": x.decision.text} for x in review.lessons],
        "timeline": review.timeline,
    }


def recurring_text(errors: list[Recurring]) -> str:
    return "\n\n".join(
        "\n   ".join([f"{number}. {one_line(error.headline, 200)}", *_about(error)])
        for number, error in enumerate(errors, 1)
    )


def recurring_markdown(errors: list[Recurring]) -> str:
    items = (
        "\n   - ".join([f"{number}. **{escaped(e.headline)}**", *map(escaped, _about(e))])
        for number, e in enumerate(errors, 1)
    )
    return "# Errors that recur\n\n" + "\n".join(items)


def recurring_json(errors: list[Recurring]) -> list[dict[str, Any]]:
    return [
        {
            "error": error.error,
            "failures": error.failures,
            "resolved": error.resolved,
            "last_seen": rfc3339(error.last_seen),
            "cost": _cost(error.cost),
            "sessions": [{"id": s.id, "agent": s.agent, "cwd": s.cwd} for s in error.sessions],
        }
        for error in errors
    ]


def _about(error: Recurring) -> Iterator[str]:
    sessions, ending = error.sessions, "resolved before" if error.resolved else "never resolved"
    yield f"{error.failures:,} failures in {len(sessions):,} sessions · {error.cost}"
    projects = ", ".join(dict.fromkeys(project_name(session.project) for session in sessions))
    last = f"last {day(error.last_seen)} in {sessions[0].agent} {sessions[0].short_id}"
    yield one_line(" · ".join(filter(None, (ending, last, projects))), 200)


def _major(review: Review) -> list[tuple[int, Problem]]:
    return [(number, problem) for number, problem in review.numbered.items() if problem.major]


def _minor(review: Review) -> list[str]:
    return [
        f"{number}. {one_line(problem.lead.title, 80)} · {_outcome(review, problem)}"
        for number, problem in review.numbered.items()
        if not problem.major
    ]


def _listed(lines: list[str]) -> str:
    return "\n".join(f"- {escaped(line)}" for line in lines)


def _timeline(review: Review) -> list[str]:
    timeline, width = review.timeline, _TIMELINE_WIDTH
    track = "".join(cell for cell, _ in timeline.track(review.numbered, width))
    rows = [
        *timeline.graph(width, 2),
        timeline.compaction_marks(width),
        track * bool(review.problems),
    ]
    return [row.rstrip() for row in rows if row.strip()] + [legend(timeline)]


def _outcome(review: Review, problem: Problem) -> str:
    return outcome(problem) + ("" if problem in review.waiting else " · dismissed")


def _episode(episode: Episode) -> dict[str, Any]:
    return {
        "kind": episode.kind,
        "weight": episode.weight,
        "subagent": episode.subagent or None,
        "subject": episode.subject,
        "count": episode.count,
        "resolved": episode.resolved,
        "fix": episode.fix_text,
        "open": episode.open,
        "time": rfc3339(episode.time),
        "position": episode.position,
        "end": episode.end,
        "command": episode.command or None,
        "error": episode.error or None,
        "cause": episode.cause or None,
        "evidence": episode.evidence,
        "attempts": [step.label for step in episode.attempts],
        "cost": _cost(episode.cost),
    }


def _cost(cost: Cost) -> dict[str, int]:
    return {"seconds": round(cost.seconds), "tokens": cost.tokens, "calls": cost.calls}


def _fenced(lines: list[str], language: str = "text") -> str:
    return fenced("\n".join(lines), language)
