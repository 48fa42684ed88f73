"""`cockpit index` and `forget`."""

from __future__ import annotations

import os
import sys
import time

import click

from cockpit.cli.output import print_json, say, warn, yes_option
from cockpit.cli.reading import (
    current_archive,
    nothing_archived,
    progress_line,
    report,
)
from cockpit.errors import CockpitError
from cockpit.history.archive import Archive, Session
from cockpit.history.background import IndexStatus
from cockpit.history.catch_up import Indexing, catch_up
from cockpit.projects import project_name, project_of
from cockpit.search.dates import EXAMPLES, period
from cockpit.search.filters import matching_projects
from cockpit.text.display import day, plural
from cockpit.workspace import Workspace

_WAIT_FOR_OTHER_WRITER = 1800
_LISTED = 20
_MONTH = 31 * 86400


@click.command()
@click.option("--rebuild", is_flag=True, help="Build the search index anew. No session is lost.")
@click.option("--background", is_flag=True, help="Run at a low priority.")
@click.option("--figures", is_flag=True, help="Then find the last month's struggles, for `stats`.")
@click.option("--json", "as_json", is_flag=True, help="Print the outcome as JSON.")
@click.option("--progress", is_flag=True, help="With --json, print a line at each step too.")
def index(rebuild: bool, background: bool, figures: bool, as_json: bool, progress: bool) -> None:
    """Take new history into the archive and the index."""
    if background and sys.platform != "win32":
        os.nice(10)
    workspace = Workspace.load()
    indexing: Indexing = "rebuilt" if rebuild else "merged"
    with progress_line() as show:
        step = _print_progress if as_json and progress else show
        outcome = catch_up(workspace, indexing, progress=step)
        if outcome.busy:
            warn("Waiting for another cockpit that is indexing.")
            outcome = catch_up(workspace, indexing, progress=step, wait=_WAIT_FOR_OTHER_WRITER)
    if outcome.busy:
        raise CockpitError(
            "another cockpit has been indexing for half an hour; end it and try again"
        )
    if not background:
        outcome.problems += outcome.known_problems
    archive = Archive(workspace.paths)
    if as_json:
        print_json(IndexStatus(False, 1, outcome.read, (*outcome.problems,), (*outcome.repairs,)))
    else:
        report(outcome, most=len(outcome.problems))
        held = f"{plural(archive.count(), 'session')} archived"
        say(nothing_archived(archive) or f"{plural(outcome.read, 'transcript')} read; {held}.")
    if figures:
        _keep_figures(workspace, archive)


def _keep_figures(workspace: Workspace, archive: Archive) -> None:
    from cockpit.history.figures import struggles_of
    from cockpit.history.totals import own_shares

    sys.stdout.flush()
    shares = own_shares(archive, archive.select("updated >= ?", time.time() - _MONTH))
    struggles_of(archive, shares, workspace.settings.struggle)


def _print_progress(share: float) -> None:
    print_json(IndexStatus(running=True, share=round(share, 3)))


def period_option(
    _: click.Context, __: click.Parameter, text: str | None
) -> tuple[float, float] | None:
    try:
        return None if text is None else period(text, time.time())
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--session", "more_ids", metavar="ID", multiple=True, help="The same as ID.")
@click.option("--project", metavar="NAME", help="A project, by its whole name or its folder.")
@click.option("--since", metavar="DATE", callback=period_option, help=f"From then on: {EXAMPLES}.")
@click.option("--until", metavar="DATE", callback=period_option, help="Up to the end of then.")
@click.option("--before", metavar="DATE", callback=period_option, help="Up to the start of then.")
@click.option("--dry-run", is_flag=True, help="Only list what would go.")
@yes_option
def forget(
    ids: tuple[str, ...],
    more_ids: tuple[str, ...],
    project: str | None,
    since: tuple[float, float] | None,
    until: tuple[float, float] | None,
    before: tuple[float, float] | None,
    dry_run: bool,
    yes: bool,
) -> None:
    """Erase sessions from all of cockpit's files.

    Takes the sessions that meet all that is given. They are not read or imported again.
    """
    from cockpit import forget as erasing

    if not (ids or more_ids or project or since or until or before):
        raise click.UsageError("name a session, a project or a date")
    workspace = Workspace.load()
    archive = current_archive(workspace)
    ends = [*([until[1]] if until else []), *([before[0]] if before else [])]
    selection = erasing.Selection(
        sessions=tuple(archive.find(one, with_hidden=True).id for one in (*ids, *more_ids)),
        projects=_projects(project, archive, workspace.cwd) if project else (),
        since=since[0] if since else None,
        until=min(ends, default=None),
    )
    doomed = selection.transcripts(archive)
    sessions = list({(one.agent, one.id): one for one in sorted(doomed, key=_own_last)}.values())
    holders = erasing.other_holders(workspace, archive, doomed)
    _print_some([f"{day(one.updated)}  {one.short_id}  {one.title}" for one in sessions])
    amount = plural(len(sessions), "session")
    if dry_run or not sessions:
        say(f"Would forget {amount}." if sessions else "No archived session fits.")
    else:
        if not yes and sys.stdin.isatty():
            click.confirm(f"Forget {amount} for good?", abort=True)
        if not erasing.forget(workspace, selection):
            warn("A program is reading the archive. Close it and run `cockpit index` to finish.")
        current_archive(workspace, "merged")
        say(f"Forgot {amount}.")
    if sessions:
        say("The text may still be in:")
        _print_some(
            [*holders, "exports, backups, synced copies, and checkpoints saved in a project"]
        )


def _own_last(transcript: Session) -> bool:
    return not transcript.subagent


def _projects(wanted: str, archive: Archive, cwd: str) -> tuple[str, ...]:
    everything = archive.select("1", with_hidden=True)
    known = {root for one in everything for root in (one.project, *map(project_of, one.moved_to))}
    if found := matching_projects(wanted, known, cwd, by_part=False):
        return tuple(found)
    similar = sorted({project_name(root) for root in matching_projects(wanted, known, cwd)})
    hint = f"; did you mean {' or '.join(similar[:3])}?" if similar else ""
    raise CockpitError(f"no archived project is called {wanted!r}{hint}")


def _print_some(lines: list[str]) -> None:
    for line in lines[:_LISTED]:
        say(f"  {line}")
    if len(lines) > _LISTED:
        say(f"  and {len(lines) - _LISTED:,} more")
