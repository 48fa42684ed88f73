"""cockpit log, replay and send: what the hook said, would have said, and is to say."""

from __future__ import annotations

import textwrap
import time
from collections import Counter

import click
from msgspec.structs import asdict

from cockpit.cli.output import json_option, print_json, read_stdin, say, warn
from cockpit.cli.reading import current_archive, nothing_archived, session_filter_options
from cockpit.errors import CockpitError
from cockpit.paths import Paths
from cockpit.search.filters import Filters
from cockpit.state.log import KEPT_DAYS, Fault, Injection, read_faults, read_injections
from cockpit.state.queue import messages_of, queue_message, withdraw
from cockpit.state.sessions import State, read_states
from cockpit.text.display import plural, rfc3339
from cockpit.text.saved import plain_text
from cockpit.text.secrets import redact
from cockpit.workspace import Workspace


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


@click.command()
@click.argument("session", metavar="[ID]", default="")
@session_filter_options
@json_option
def replay(session: str, filters: Filters, as_json: bool) -> None:
    """Show what the hook would have said in your past sessions.

    It needs no install and changes nothing. Each moment knows only the fixes made before it.
    """
    from cockpit.hook import replay as replaying

    workspace = Workspace.load()
    archive = current_archive(workspace)
    among = filters.transcripts(archive, workspace.cwd)
    sessions = archive.latest(among, filters.since, filters.until)
    if session:
        wanted = archive.find(session).id if sessions else None
        sessions = [one for one in sessions if one.id == wanted]
    said = [x for x in replaying.replay(workspace, archive, sessions) if filters.covers(x.time)]
    if as_json:
        print_json([asdict(line) | {"time": rfc3339(line.time)} for line in said])
        return
    if not sessions:
        warn(nothing_archived(archive) or "No session fits; `cockpit sessions` lists them.")
        return
    for x in said:
        say(_entry_text(Injection(x.time, x.agent, x.session, "", x.kind, x.to, "", x.text)) + "\n")
    for reader, name in (("person", "you"), ("model", "the model")):
        kinds = Counter(line.kind for line in said if line.to == reader).most_common()
        counts = ", ".join(f"{kind} {count}" for kind, count in kinds) or "nothing"
        say(f"To {name} in {plural(len(sessions), 'session')}: {counts}.")


@click.command()
@click.argument("session", metavar="ID")
@click.argument("words", metavar="[TEXT]...", nargs=-1)
@click.option("--withdraw", "withdraws", is_flag=True, help="Take back all that still waits.")
def send(session: str, words: tuple[str, ...], withdraws: bool) -> None:
    """Tell a running agent something, even while it works.

    The hook hands TEXT, or standard input for -, to the model at the session's next tool call or
    prompt. Without TEXT, lists what waits and what was delivered.
    """
    workspace = Workspace.load()
    paths = workspace.paths
    state = find_session(workspace, session, [x for x in read_states(paths.state) if x.agent])
    if withdraws:
        say(f"Withdrew {plural(withdraw(paths, state.id), 'text')}.")
    elif words:
        text = plain_text(read_stdin()) if words == ("-",) else " ".join(words)
        queue_message(paths, state.agent, state.id, text)
        if redact(text) != text:
            warn("What looked like a secret was redacted.")
        if not state.updated:
            warn("The hook has not run in this session. `cockpit doctor` checks its install.")
        when = "when it is resumed" if state.ended else "its next tool call or prompt"
        say(f"Queued for {when}.")
    else:
        lines = [
            f"{'delivered' if x.delivered else 'queued':10} {x.label}" for x in messages_of(state)
        ]
        say("\n".join(lines) or "Nothing was sent to this session.")


def find_session(workspace: Workspace, wanted: str, states: list[State]) -> State:
    """The session whose id starts so: one of `states`, which may not be archived, or else any."""
    states = [state for state in states if wanted and state.id.startswith(wanted)]
    states = [state for state in states if state.id == wanted] or states
    if len(states) > 1:
        raise CockpitError(f"{wanted!r} starts the ids of {len(states)} sessions")
    if states:
        return states[0]
    found = current_archive(workspace).find(wanted)
    return State(id=found.id, agent=found.agent)


def _entry_text(entry: Fault | Injection) -> str:
    when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(entry.time))
    origin = " ".join(filter(None, (when, entry.agent, entry.session[:8], entry.event)))
    if isinstance(entry, Fault):
        return f"{origin}\n  {entry.message}" + (f" ({entry.where})" if entry.where else "")
    reader = "the model" if entry.to == "model" else "you"
    why = f": {entry.why}" if entry.why else ""
    return f"{origin}\n  {entry.kind}, to {reader}{why}\n{textwrap.indent(entry.text, '    ')}"
