"""A checkpoint as Markdown, made from the transcript alone, and the `/compact` to go with it."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from cockpit.analysis.progress import DeadEnd, Progress
from cockpit.analysis.session import Analysis
from cockpit.analysis.steps import Step
from cockpit.analysis.struggle.episodes import Problem
from cockpit.parsers import parser_for
from cockpit.projects import relative_path
from cockpit.text.display import one_line
from cockpit.text.markdown import inline_code
from cockpit.text.secrets import safe_line
from cockpit.text.translations import text

_ATTEMPTS_KEPT = 6
_FILES_LISTED = 60
# Where space is short, lines go from the longest section, its length weighed by these.
_EXPENDABLE = {"files": 2, "worked": 2, "last_reply": 2, "goal": 0.5, "todos": 0.5, "episodes": 0.5}


class _Section(Struct):
    name: str
    lines: list[str]  # the first to be dropped comes last
    dropped: int = 0

    @property
    def weight(self) -> float:
        return _EXPENDABLE.get(self.name, 1) * sum(map(len, self.lines)) * (len(self.lines) > 1)

    def markdown(self, language: str) -> str:
        more = [text("more", language, count=self.dropped)] if self.dropped else []
        items = [f"- {line}" for line in (*self.lines, *more)]
        return "\n".join([f"## {text(self.name, language)}", *items])


def render_checkpoint(
    analysis: Analysis,
    cwd: str,
    branch: str,
    language: str,
    limit: int = 1_000_000,
) -> str:
    """Markdown of at most `limit` characters, the latest first. Empty if nothing was done."""
    progress, files = analysis.progress, list(analysis.activity.files)[-_FILES_LISTED:]
    unsolved = [x for x in reversed(analysis.struggle.major_problems) if x.open]
    origin = one_line(progress.origin, 300) if progress.origin != progress.goal else ""
    ends = reversed(progress.dead_ends.items())
    items = {
        "goal": [progress.goal, origin and text("origin", language, request=origin)],
        "branch": [branch and inline_code(safe_line(branch, 120))],
        "requests": [
            line
            for line in reversed(progress.requests)
            if line not in (progress.goal, progress.origin)
        ],
        "todos": [f"[ ] {todo}" for todo in progress.todos],
        "episodes": [problem.lead.title for problem in unsolved],
        "dead_ends": [
            *(_dead_end(label, end, language) for label, end in ends),
            *list(_failed_attempts(unsolved, cwd, language))[:_ATTEMPTS_KEPT],
        ],
        "files": [inline_code(relative_path(path, cwd)) for path in reversed(files)],
        "worked": [inline_code(command) for command in reversed(progress.worked.values())],
        "last_reply": [progress.last_reply],
    }
    kept = {name: list(dict.fromkeys(filter(None, lines))) for name, lines in items.items()}
    return _fitted(
        [_Section(name, lines) for name, lines in kept.items() if lines], language, limit
    )


def compact_prompt(agent: str, progress: Progress, language: str) -> str:
    """The command to compact. It is short, for a long paste would be sent as a prompt."""
    if not parser_for(agent).compact_takes_focus:  # the others take no instructions
        return parser_for(agent).compact_command
    latest = [one_line(request, 100) for request in progress.requests[-1:]]
    focus = [text("focus", language, request=request) for request in latest]
    return " ".join([parser_for(agent).compact_command, text("keep", language), *focus])


def _fitted(sections: list[_Section], language: str, limit: int) -> str:
    """Drops lines first, and then shortens those that are left."""
    width = 600
    while len(whole := "\n\n".join(part.markdown(language) for part in sections)) > limit:
        longest = max(sections, key=lambda part: part.weight)
        if longest.weight:
            longest.lines.pop()
            longest.dropped += 1
        elif (width := width * 4 // 5) > 10:
            for part in sections:
                part.lines = [one_line(part.lines[0], width)]
        else:
            return whole[:limit]
    return whole


def _dead_end(label: str, end: DeadEnd, language: str) -> str:
    times = f" {end.count}x" if end.count > 1 else ""
    why = f": {end.why}" if end.why else ""
    return f"{inline_code(label)} ({text(end.outcome, language)}{times}){why}"


def _failed_attempts(unsolved: Iterable[Problem], cwd: str, language: str) -> Iterator[str]:
    for problem in unsolved:
        verdict = text("no_help", language, subject=one_line(problem.lead.subject, 40))
        for step in reversed(problem.lead.attempts):
            # Where no command fails, those that ran were builds, restarts and probes that worked.
            if step.verb == "edited" or (step.verb == "ran" and problem.lead.command):
                yield f"{_step(step, cwd)} ({verdict})"


def _step(step: Step, cwd: str) -> str:
    subject = inline_code(one_line(relative_path(step.subject, cwd), 100))
    return f"{subject} → {inline_code(one_line(step.new, 80))}" if step.new.strip() else subject
