"""cockpit rules, cockpit brief."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import IO

import click
from msgspec.structs import asdict

from cockpit.briefs import check_brief, inject_rules
from cockpit.cli.output import json_option, print_json, say, warn
from cockpit.errors import CockpitError
from cockpit.guidance.rules import full_rules, short_rules
from cockpit.text.display import plural
from cockpit.text.saved import SavedText, plain_text, read_input
from cockpit.text.section import RULES
from cockpit.workspace import Workspace

_LARGEST_BRIEF = 10 * 2**20


@click.command()
@click.option(
    "--write",
    "document",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep them as one marked section of this file, such as CLAUDE.md.",
)
@click.option("--short", is_flag=True, help="The short form that new sessions are given.")
def rules(document: Path | None, short: bool) -> None:
    """Print the working rules, with your numbers."""
    workspace = Workspace.load()
    text = (short_rules if short else full_rules)(workspace.settings, workspace.language)
    if document is None:
        say(text)
        return
    saved = SavedText.load(document)
    try:
        changed = RULES.put(saved.text, text)
    except CockpitError as error:
        raise CockpitError(f"{document}: {error}") from None
    if changed == saved.text:
        say(f"The rules in {document} are up to date.")
        return
    saved.replace_shared(changed)
    say(f"Wrote the rules to {document}.")


@click.command()
@click.argument("file", default="-", type=click.Path(allow_dash=True))
@click.option("--inject", is_flag=True, help="Print the brief with the rules added once.")
@click.option("--task", metavar="ID", default="", help="With --inject: the checkpoint's task id.")
@click.option("--strict", is_flag=True, help="Exit 1 on a warning.")
@json_option
def brief(file: str, inject: bool, task: str, strict: bool, as_json: bool) -> None:
    """Check a task brief before you dispatch it.

    Warns if it is too long, or mixes research with implementation. Reads FILE, or else stdin.
    """
    if task and not inject:
        raise click.UsageError("--task goes with --inject")
    if file == "-" and sys.stdin.isatty():
        raise click.UsageError("name a FILE, or pipe the brief in")
    workspace = Workspace.load()
    with click.open_file(file, "rb") as stream:
        text = _read(stream, "the brief" if file == "-" else file)
    report = check_brief(text, workspace=workspace, log=False)
    injected = inject_rules(text, task, workspace=workspace) if inject else None

    if as_json:
        print_json(asdict(report) | ({"brief": injected} if inject else {}))
    else:
        for warning in report.warnings:
            warn(f"warning ({warning.kind}): {warning.message}")
        if injected is None:
            counts = plural(report.characters, "character"), plural(len(report.warnings), "warning")
            say(", ".join(counts) + ".")
        elif sys.stdout.isatty():
            say(injected.rstrip("\n"))
        else:  # another program gets the brief to the letter
            click.echo(injected, nl=False, color=True)
    if strict and report.warnings:
        raise CockpitError(f"the brief has {plural(len(report.warnings), 'warning')}")


def _read(stream: IO[bytes], name: str) -> str:
    data = read_input(stream, name, _LARGEST_BRIEF)
    if "\0" in (text := plain_text(data, name)):
        raise CockpitError(f"{name} is not text; save it as UTF-8")
    return text
