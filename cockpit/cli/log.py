"""cockpit log."""

from __future__ import annotations

import textwrap
import time

import click
from msgspec.structs import asdict

from cockpit.cli.output import json_option, print_json, say
from cockpit.paths import Paths
from cockpit.state.log import KEPT_DAYS, Fault, Injection, read_faults, read_injections
from cockpit.text.display import rfc3339


@click.command()
@click.argument("session", metavar="[ID]", default="")
@click.option("--faults", is_flag=True, help="Show the hook's own faults instead.")
@click.option("--limit", "-n", type=click.IntRange(1), metavar="N", help="Only the latest N.")
@json_option
def log(session: str, faults: bool, limit: int | None, as_json: bool) -> None:
    """Show what the hook said, and why.

    All that it gave the model or showed you, oldest first, for one session or for all.
    """
    paths = Paths.locate()
    found: list[Fault] | list[Injection]
    if faults:
        found = [fault for fault in read_faults(paths) if fault.session.startswith(session)]
    else:
        found = read_injections(paths, session)
    entries = found[-limit:] if limit else found
    if as_json:
        print_json([asdict(entry) | {"time": rfc3339(entry.time)} for entry in entries])
    elif entries:
        say("\n\n".join(map(_entry_text, entries)))
    else:
        scope = f"for the session {session}" if session else f"in the last {KEPT_DAYS} days"
        nothing = "logged no fault" if faults else "said nothing"
        say(f"The hook has {nothing} {scope}. `cockpit doctor` checks that it is installed.")


def _entry_text(entry: Fault | Injection) -> str:
    when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(entry.time))
    origin = " ".join(filter(None, (when, entry.agent, entry.session[:8], entry.event)))
    if isinstance(entry, Fault):
        return f"{origin}\n  {entry.message}" + (f" ({entry.where})" if entry.where else "")
    reader = "the model" if entry.to == "model" else "you"
    why = f": {entry.why}" if entry.why else ""
    return f"{origin}\n  {entry.kind}, to {reader}{why}\n{textwrap.indent(entry.text, '    ')}"
