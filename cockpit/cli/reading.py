"""What the commands that read history share."""

from __future__ import annotations

import sqlite3
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, TypeVar

import click

from cockpit.cli.output import warn
from cockpit.errors import CockpitError
from cockpit.history.archive import Archive
from cockpit.history.catch_up import CatchUp, Indexing, Progress, catch_up
from cockpit.history.database import DamagedError, UnwritableError
from cockpit.search.dates import EXAMPLES
from cockpit.search.filters import Filters
from cockpit.text.display import plural
from cockpit.workspace import Workspace

Value = TypeVar("Value")
Command = Callable[..., None]

_PROBLEMS_NAMED = 5
_WAIT_FOR_MIGRATION = 10
_FILTER_HELP = {
    "agent": ("NAME", "Only this agent, or several with commas between."),
    "project": ("NAME", "Only this project, by name or folder; . is this one."),
    "role": ("ROLE", "Only user, assistant, thinking, tool_input, tool_output or tool."),
    "file": ("PATH", "Only sessions that read or edited this file."),
    "session": ("ID", "Only this session."),
    "branch": ("NAME", "Only sessions on this git branch; * works."),
    "host": ("NAME", "Only sessions that ran on this machine."),
    "since": ("DATE", f"From then on: {EXAMPLES}."),
    "until": ("DATE", "Up to the end of then."),
}


def current_archive(workspace: Workspace, indexing: Indexing = "none") -> Archive:
    """The archive after taking in what changed, or as it was if that cannot be done now."""
    archive = Archive(workspace.paths)
    try:
        with progress_line() as progress:
            outcome = catch_up(workspace, indexing, progress=progress)
            if outcome.busy and archive.awaits_migration():
                outcome = catch_up(workspace, indexing, progress=progress, wait=_WAIT_FOR_MIGRATION)
    except (OSError, sqlite3.OperationalError, UnwritableError) as error:
        if not workspace.paths.archive.exists():
            raise
        if archive.awaits_migration():
            raise CockpitError(f"the archive must be upgraded, but {error}; it is whole") from None
        warn(f"Cannot take in new history ({error}); this answer is from the last commit.")
        return archive
    if archive.awaits_migration():
        raise CockpitError("an older cockpit is writing the archive; try again when it is done")
    report(outcome)
    return archive


def retry_after_repair(workspace: Workspace, read: Callable[[], Value]) -> Value:
    """Read; and if that finds damage, repair it and read once more."""
    try:
        return read()
    except DamagedError:
        current_archive(workspace, "quick")
        return read()


def report(outcome: CatchUp, most: int = _PROBLEMS_NAMED) -> None:
    if outcome.busy:
        warn("Another cockpit is indexing; this answer is from its last commit.")
    for repair in outcome.repairs:
        warn(f"{repair}.")
    if outcome.problems:
        warn(f"{plural(len(outcome.problems), 'file')} could not be read:")
        for problem in outcome.problems[:most]:
            warn(f"  {problem}")
        if len(outcome.problems) > most:
            warn("  `cockpit index` names the rest.")


@contextmanager
def progress_line(work: str = "Reading history, newest first") -> Iterator[Progress]:
    """Shown on a terminal only, and only once the work proves long."""
    shown = False

    def show(share: float) -> None:
        nonlocal shown
        if sys.stderr.isatty():
            shown = True
            click.echo(f"\r{work}: {share:4.0%}", nl=False, err=True)

    try:
        yield show
    finally:
        if shown:
            click.echo(f"\r{' ' * (len(work) + 6)}\r", nl=False, err=True)


def filter_options(*names: str) -> Callable[[Command], Command]:
    """Adds a flag for each named filter, and passes them on as one argument, `filters`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_filters(**arguments: Any) -> None:
            filters = Filters()
            for name in names:
                if value := arguments.pop(name):
                    try:
                        filters = filters.narrowed(name, value, time.time())
                    except ValueError as error:
                        raise click.BadParameter(str(error), param_hint=f"--{name}") from None
            command(filters=filters, **arguments)

        decorated: Command = with_filters
        for name in reversed(names):
            metavar, text = _FILTER_HELP[name]
            decorated = click.option(f"--{name}", metavar=metavar, help=text)(decorated)
        return decorated

    return decorate


session_filter_options = filter_options("agent", "project", "branch", "host", "since", "until")


def nothing_archived(archive: Archive) -> str:
    """What to say instead of "no match" when there is nothing to match."""
    if archive.count():
        return ""
    return "Nothing is indexed: no agent history was found. `cockpit doctor` shows where it looked."
