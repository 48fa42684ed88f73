"""cockpit doctor."""

from __future__ import annotations

import os
from collections import Counter

import click
from msgspec.structs import asdict

from cockpit.cli.output import json_option, print_json, say
from cockpit.cli.reading import progress_line
from cockpit.doctor.diagnosis import Diagnosis
from cockpit.errors import CockpitError
from cockpit.text.display import inert, plural

_DETAILS_SHOWN = 5
_MARGIN = " " * 11
_COLOURS = {"ok": "green", "advice": "cyan", "warning": "yellow", "fault": "red"}


@click.command()
@click.option("--verbose", "-v", is_flag=True, help="Name every file, and every place looked in.")
@json_option
def doctor(verbose: bool, as_json: bool) -> None:
    """Check the setup, and say how to mend each fault.

    Exits 1 if something is broken. Advice and warnings leave it at 0.
    """
    from cockpit.doctor.checkup import check_up  # not for --help: it loads the MCP SDK

    with progress_line() as progress:
        sections = check_up(progress)
    counts = Counter(one.status for diagnoses in sections.values() for one in diagnoses)
    if as_json:
        checks = [{"section": title} | asdict(x) for title, xs in sections.items() for x in xs]
        print_json({"ok": not counts["fault"], "checks": checks})
    else:
        for title, diagnoses in sections.items():
            say(title)
            for diagnosis in diagnoses:
                _print(diagnosis, verbose)
            say()
        if not counts["fault"]:
            warnings = f"; {plural(counts['warning'], 'warning')}" if counts["warning"] else ""
            say(f"Nothing is broken{warnings}.")
    if counts["fault"]:
        raise CockpitError(f"{plural(counts['fault'], 'fault')} to mend")


def _print(diagnosis: Diagnosis, verbose: bool) -> None:
    status = f"{diagnosis.status:8}"
    if not os.environ.get("NO_COLOR"):
        status = click.style(status, fg=_COLOURS[diagnosis.status])
    click.echo(f"  {status} {inert(f'{diagnosis.subject}: {diagnosis.text}')}")
    details = diagnosis.details
    for detail in details + diagnosis.verbose_details if verbose else details[:_DETAILS_SHOWN]:
        say(_MARGIN + detail)
    if not verbose and (hidden := len(details) - _DETAILS_SHOWN) > 0:
        say(f"{_MARGIN}and {hidden} more, which --verbose names")
    if diagnosis.mend:
        say(f"{_MARGIN}-> {diagnosis.mend}")
