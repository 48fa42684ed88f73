"""cockpit doctor."""

from __future__ import annotations

import os
from collections import Counter

import click
from msgspec.structs import asdict

from cockpit.cli.output import json_option, print_json, say
from cockpit.cli.reading import progress_line
from cockpit.doctor.findings import Finding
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
    counts = Counter(finding.status for findings in sections.values() for finding in findings)
    if as_json:
        checks = [{"section": title} | asdict(x) for title, xs in sections.items() for x in xs]
        print_json({"ok": not counts["fault"], "checks": checks})
    else:
        for title, findings in sections.items():
            say(title)
            for finding in findings:
                _print(finding, None if verbose else _DETAILS_SHOWN)
            say()
        if not counts["fault"]:
            warnings = f"; {plural(counts['warning'], 'warning')}" if counts["warning"] else ""
            say(f"Nothing is broken{warnings}.")
    if counts["fault"]:
        raise CockpitError(f"{plural(counts['fault'], 'fault')} to mend")


def _print(finding: Finding, limit: int | None) -> None:
    status = f"{finding.status:8}"
    if not os.environ.get("NO_COLOR"):
        status = click.style(status, fg=_COLOURS[finding.status])
    click.echo(f"  {status} {inert(f'{finding.subject}: {finding.text}')}")
    shown = finding.details[:limit]
    for detail in shown + finding.verbose_details * (limit is None):
        say(_MARGIN + detail)
    if hidden := len(finding.details) - len(shown):
        say(f"{_MARGIN}and {hidden} more, which --verbose names")
    if finding.mend:
        say(f"{_MARGIN}-> {finding.mend}")
