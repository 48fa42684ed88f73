"""`cockpit lessons`."""

from __future__ import annotations

import click

from cockpit.cli.output import confirm, json_option, print_json, say, yes_option
from cockpit.cli.reading import current_archive, nothing_archived
from cockpit.history.lessons.book import NONE_FOUND, Lesson, LessonBook
from cockpit.history.lessons.decisions import Status
from cockpit.projects import project_name, project_of
from cockpit.text.display import day, one_line, rfc3339
from cockpit.workspace import Workspace

_id_argument = click.argument("lesson_id", metavar="ID")


@click.group(invoke_without_command=True)
@click.option("--all", "everywhere", is_flag=True, help="Of every project.")
@json_option
@click.pass_context
def lessons(ctx: click.Context, everywhere: bool, as_json: bool) -> None:
    """List the slips that keep coming back.

    Each is a line that would prevent it, for this project's CLAUDE.md or AGENTS.md.
    """
    if ctx.invoked_subcommand:
        if everywhere or as_json:
            raise click.UsageError("--all and --json go with the list, not with a command.")
        return
    workspace = Workspace.load()
    archive = current_archive(workspace)
    project = None if everywhere else project_of(workspace.cwd)
    found = LessonBook(workspace, archive).lessons(project)
    if as_json:
        print_json([_json(lesson) for lesson in found])
    elif found:
        say("\n\n".join(_text(lesson, everywhere) for lesson in found))
        say("\ncockpit lessons show|accept|edit|dismiss|undo ID")
    else:
        say(nothing_archived(archive) or NONE_FOUND + " --all looks wider." * (not everywhere))


@lessons.command()
@_id_argument
def show(lesson_id: str) -> None:
    """Show the failures behind a lesson."""
    _, lesson = _find(lesson_id)
    say(_text(lesson, with_project=True))
    for one in reversed(lesson.failures):
        failure = one.finding
        say(f"\n{day(one.time)}  cockpit show {one.session} --at {failure.position}")
        say(f"  {one_line(one.relocated(failure.command))}\n  {one_line(failure.error)}")


@lessons.command()
@_id_argument
@click.option("--private", is_flag=True, help="Change no file: the hook gives it to each session.")
@yes_option
def accept(lesson_id: str, private: bool, yes: bool) -> None:
    """Show the diff, then write it to the agents' file."""
    _decide(lesson_id, "private" if private else "accepted", yes)


@lessons.command()
@_id_argument
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@yes_option
def edit(lesson_id: str, words: tuple[str, ...], yes: bool) -> None:
    """Put a lesson in your own words."""
    _decide(lesson_id, None, yes, " ".join(words))


@lessons.command()
@_id_argument
@yes_option
def dismiss(lesson_id: str, yes: bool) -> None:
    """Stop offering a lesson."""
    _decide(lesson_id, "dismissed", yes)


@lessons.command()
@_id_argument
@yes_option
def undo(lesson_id: str, yes: bool) -> None:
    """Take back an acceptance or a dismissal."""
    _decide(lesson_id, "new", yes)


def _find(lesson_id: str) -> tuple[LessonBook, Lesson]:
    workspace = Workspace.load()
    book = LessonBook(workspace, current_archive(workspace))
    return book, book.find(lesson_id, project_of(workspace.cwd))


def _decide(lesson_id: str, status: Status | None, yes: bool, text: str | None = None) -> None:
    book, lesson = _find(lesson_id)
    plan = book.plan(lesson, status, text)
    say("\n".join(plan.diff) or plan.decision.text)
    if plan.diff:
        confirm("Make this change?", yes=yes, undone="nothing was changed")
    book.carry_out(plan)
    say(plan.outcome)


def _text(lesson: Lesson, with_project: bool) -> str:
    decision = lesson.decision
    place = f"{project_name(decision.project)} · " * with_project
    return f"{decision.id}  {decision.text}\n{'':10}{place}{lesson.standing}"


def _json(lesson: Lesson) -> dict[str, object]:
    decision = lesson.decision
    return {
        **{name: getattr(decision, name) for name in ("id", "text", "project", "status", "files")},
        "sessions": lesson.sessions,
        "calls": [one.finding.call for one in lesson.failures],
        "accepted": rfc3339(decision.time or None),
        "before": lesson.before,
        "since": lesson.since,
    }
