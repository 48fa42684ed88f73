"""`cockpit export`, `import` and `sync`."""

from __future__ import annotations

import os
import shlex
import sys
from contextlib import nullcontext
from pathlib import Path

import click

from cockpit.cli.archive import period_option
from cockpit.cli.output import json_option, print_json, say, warn
from cockpit.cli.reading import current_archive, progress_line, retry_after_repair
from cockpit.errors import CockpitError
from cockpit.files import replacing
from cockpit.history import sync as syncing
from cockpit.history.transfer import Importer, exportable, write_export
from cockpit.search.dates import EXAMPLES
from cockpit.text.display import plural
from cockpit.workspace import Workspace

_FILE = click.Path(dir_okay=False, allow_dash=True)


@click.command()
@click.argument("file", type=_FILE)
@click.option("--since", metavar="DATE", callback=period_option, help=f"Active since: {EXAMPLES}.")
def export(file: str, since: tuple[float, float] | None) -> None:
    """Write the archive to one file, or with - to stdout."""
    if file == "-" and sys.stdout.isatty():
        raise click.UsageError("an export is compressed; pipe it, or name a file")
    workspace = Workspace.load()
    archive = current_archive(workspace)
    start = since[0] if since else 0
    if file == "-":
        count = write_export(archive, exportable(archive, start), sys.stdout.buffer)
        warn(f"Exported {plural(count, 'session')}.")
        return
    if os.path.exists(file) and Path(file).samefile(workspace.paths.archive):
        raise CockpitError(f"{file} is the archive itself")

    def write() -> int:
        with replacing(file) as out:
            return write_export(archive, exportable(archive, start), out)

    say(f"Exported {plural(retry_after_repair(workspace, write), 'session')} to {file}.")


@click.command("import")
@click.argument("file", type=_FILE)
def import_(file: str) -> None:
    """Add an export's sessions to the archive.

    FILE may be - for stdin. Importing twice changes nothing, and no text that is here is lost.
    """
    workspace = Workspace.load()
    importer = Importer(workspace)
    with nullcontext(sys.stdin.buffer) if file == "-" else open(file, "rb") as source:
        current_archive(workspace)  # this machine's sessions keep their ids
        with importer.writing() as writer:
            importer.read(writer, source, "stdin" if file == "-" else file)
    current_archive(workspace, "merged")
    say(f"Sessions: {_counted(importer.outcomes) or 'none in the file'}.")


@click.command()
@click.argument("host", required=False)
@click.option("--pull", is_flag=True, help="Only take what is new there.")
@click.option("--push", is_flag=True, help="Only give what is new here.")
@click.option("--ssh", metavar="COMMAND", default="ssh", help="With options, as in 'ssh -p 2222'.")
@click.option("--program", metavar="PATH", default="", help="Where cockpit is on that machine.")
@click.option("--serve", is_flag=True, hidden=True)
@json_option
def sync(
    host: str | None, pull: bool, push: bool, ssh: str, program: str, serve: bool, as_json: bool
) -> None:
    """Exchange new history with another machine, over ssh.

    HOST is what you give ssh. What either side excludes or has forgotten stays out of that side.
    """
    if not (host or serve):
        raise click.UsageError("name the other machine, as you do for ssh")
    try:
        remote = syncing.Remote(host or "", tuple(shlex.split(ssh)) or ("ssh",), program)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--ssh") from None
    workspace = Workspace.load()
    current_archive(workspace)
    if serve:
        syncing.serve(workspace, sys.stdin.buffer, sys.stdout.buffer)
        return
    with progress_line(f"Syncing with {host}") as progress:
        ways = {"pull": pull or not push, "push": push or not pull}
        synced = syncing.sync(workspace, remote, progress=progress, **ways)
    current_archive(workspace, "merged")
    if as_json:
        print_json(synced)
        return
    for way, outcomes in (("From", synced.received), ("To", synced.sent)):
        if outcomes is not None:
            say(f"{way} {synced.host}: {_counted(outcomes) or 'no sessions'}.")


def _counted(outcomes: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items())
