"""`cockpit review` and `fix`."""

from __future__ import annotations

import sys

import click
from msgspec.structs import replace

from cockpit.analysis.signature import signatures
from cockpit.analysis.steps import steps_text
from cockpit.cli.output import json_option, print_json, read_stdin, say, warn
from cockpit.cli.reading import (
    current_archive,
    filter_options,
    nothing_archived,
    retry_after_repair,
)
from cockpit.errors import CockpitError
from cockpit.history.archive import Archive, Session
from cockpit.history.fixes import KnownFix, known_fixes, mark_wrong
from cockpit.history.review import reports
from cockpit.history.review.recurring import recurring_errors
from cockpit.history.review.session import review_archived
from cockpit.projects import project_name, project_of
from cockpit.search.filters import Filters
from cockpit.text.display import clip_middle, day, rfc3339, without_surrogates
from cockpit.text.events import TOOL_TEXT_LIMIT
from cockpit.text.saved import decode
from cockpit.text.secrets import redact
from cockpit.workspace import Workspace


@click.command()
@click.argument("session_id", metavar="[ID]", required=False)
@filter_options("since", "project", "agent")
@click.option("--markdown", "as_markdown", is_flag=True, help="Print Markdown.")
@json_option
def review(session_id: str | None, filters: Filters, as_markdown: bool, as_json: bool) -> None:
    """Show where a session struggled, and what fixed it.

    ID may be the start of an id. Without one, it is the latest session in this project.
    With --since, it shows the errors that recur across sessions, costliest first.
    """
    if as_markdown and as_json:
        raise click.UsageError("Choose one of --markdown and --json.")
    if session_id is not None and filters != Filters():
        raise click.UsageError(
            "ID names one session, so it takes no --since, --project or --agent."
        )
    workspace = Workspace.load()
    archive = current_archive(workspace)
    if filters.since is not None:
        _show_recurring(workspace, archive, filters, as_markdown, as_json)
        return
    found = retry_after_repair(
        workspace,
        lambda: review_archived(
            workspace, archive, _session(workspace, archive, session_id, filters)
        ),
    )
    if as_json:
        print_json(reports.review_json(found))
    else:
        say(reports.review_markdown(found) if as_markdown else reports.review_text(found))


def _session(
    workspace: Workspace, archive: Archive, session_id: str | None, filters: Filters
) -> Session:
    if session_id is not None:
        return archive.find(session_id)
    place = filters.project or project_of(workspace.cwd)
    if not filters.project:
        filters = replace(filters, confined_to=place)
    for session in archive.latest(filters.transcripts(archive, workspace.cwd), None, None, 1):
        return session
    advice = "give an id, which `cockpit sessions` lists"
    raise CockpitError(nothing_archived(archive) or f"no session to review in {place}; {advice}")


def _show_recurring(
    workspace: Workspace, archive: Archive, filters: Filters, as_markdown: bool, as_json: bool
) -> None:
    since, settings = filters.since or 0, workspace.settings.struggle
    errors = retry_after_repair(
        workspace,
        lambda: recurring_errors(
            archive, since, settings, filters.transcripts(archive, workspace.cwd)
        ),
    )
    if as_json:
        print_json({"since": rfc3339(since), "errors": reports.recurring_json(errors)})
    elif errors:
        say(reports.recurring_markdown(errors) if as_markdown else reports.recurring_text(errors))
    else:
        say(nothing_archived(archive) or f"No error struck in two sessions since {day(since)}.")


@click.command()
@click.argument("words", metavar="[ERROR]", nargs=-1)
@click.option("--limit", type=click.IntRange(1), default=3, help="How many fixes; 3 by default.")
@click.option("--wrong", metavar="ID", help="Never give or show that fix again.")
@json_option
def fix(words: tuple[str, ...], limit: int, wrong: str | None, as_json: bool) -> None:
    """Show how an error was fixed before, by any agent.

    Without ERROR it reads stdin, as in: make 2>&1 | cockpit fix
    """
    if wrong is not None:
        if words or as_json:
            raise click.UsageError("--wrong takes the fix's id, and no ERROR or --json.")
        current_archive(workspace := Workspace.load())
        mark_wrong(workspace.paths, wrong.strip().lower())
        say("Marked as wrong. It will not be given or shown again.")
        return
    error = " ".join(words) if words and words != ("-",) else _piped()
    if not error.strip():
        raise click.UsageError("Give the error as an argument or on stdin.")
    # Fixes are stored under redacted text.
    error = redact(without_surrogates(error))
    workspace = Workspace.load()
    archive = current_archive(workspace)
    found = known_fixes(workspace.paths, error, limit=limit)
    if as_json:
        print_json([_fix_json(known) for known in found])
    elif found:
        for number, known in enumerate(found):
            say("\n" * bool(number) + _fix_text(known, workspace.cwd))
            warn(f"If that is wrong: cockpit fix --wrong {known.id}")
    elif not signatures(error):
        warn("That error could have any cause, so no fix is offered. Give its most specific line.")
    else:
        warn(
            nothing_archived(archive) or "No fix is known. `cockpit search` may find it mentioned."
        )


def _piped() -> str:
    """Standard input as text. Logs hold stray bytes, and PowerShell writes them in UTF-16."""
    data = b"" if sys.stdin.isatty() else read_stdin()
    return clip_middle(decode(data).text, TOOL_TEXT_LIMIT)


def _fix_text(known: KnownFix, cwd: str) -> str:
    project = f" ({project_name(known.project)})" if known.project else ""
    where = f"cockpit show {known.session} --at {known.fix.position}"
    origin = f"{'Fixed' if known.is_sure else 'Seen'} {day(known.time)} in {known.agent}{project}"
    return f"{origin}: {where}\n{known.text(cwd)}"


def _fix_json(known: KnownFix) -> dict[str, object]:
    return {
        "session": known.session,
        "agent": known.agent,
        "title": known.title,
        "project": known.project,
        "time": rfc3339(known.time),
        "position": known.fix.position,
        "error": known.fix.error,
        "command": known.fix.command,
        "fix": steps_text(known.fix.steps),
        "id": known.id,
        "sure": known.is_sure,
        "cause": known.fix.cause or None,
        "helped": known.helped,
        "failed": known.failed,
    }
