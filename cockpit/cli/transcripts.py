"""`cockpit show` and `resume`."""

from __future__ import annotations

from pathlib import Path

import click

from cockpit.cli.output import confirm, json_option, print_json, say, warn
from cockpit.cli.reading import current_archive, retry_after_repair
from cockpit.errors import CockpitError
from cockpit.files import write_atomically
from cockpit.history.archive import DIVERGED, Session
from cockpit.history.markdown import as_markdown
from cockpit.model import Event
from cockpit.search.results import Found
from cockpit.workspace import Workspace

_AROUND = 10


@click.command()
@click.argument("session_id", metavar="ID")
@click.option("--full", is_flag=True, help="With thinking, and tool text uncut.")
@click.option("--at", type=click.IntRange(0), help="Only the events around this position.")
@click.option("--subagents", is_flag=True, help="Also the transcripts of its subagents.")
@click.option("--replaced", is_flag=True, help="Also the turns that were rewound or rewritten.")
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="A file.")
@json_option
def show(
    session_id: str,
    full: bool,
    at: int | None,
    subagents: bool,
    replaced: bool,
    output: Path | None,
    as_json: bool,
) -> None:
    """Print a session as Markdown.

    ID may be the start of an id.
    """
    workspace = Workspace.load()
    archive = current_archive(workspace)
    start, stop = (0, None) if at is None else (max(0, at - _AROUND), at + _AROUND + 1)

    def read() -> tuple[Session, list[Event], list[Event], list[Event]]:
        session = archive.find(session_id)
        events = archive.events(session.transcript, start, stop)
        diverged: list[Event] = []
        undone = archive.replaced(session)
        for other in archive.subagents(session):
            if other != session and (subagents or (other.subagent == DIVERGED and at is None)):
                (diverged if other.is_diverged else events).extend(archive.stream(other.transcript))
                undone += archive.replaced(other)
        return session, events, diverged, undone

    session, events, diverged, undone = retry_after_repair(workspace, read)
    beside = {"diverged": diverged, "replaced": undone if replaced else []}
    if as_json:
        about = {key: value for key, value in Found(session).as_json().items() if key != "hits"}
        print_json({**about, "first": start, "events": events, **beside})
        return
    text = "\n\n".join(as_markdown(session, events, full=full or bool(output), **beside))
    if output:
        write_atomically(output, text + "\n")
    else:
        click.echo(text)
    if undone and not replaced:
        warn("Some turns were rewound or rewritten; --replaced shows them.")


@click.command()
@click.argument("session_id", metavar="ID")
@click.option("--print", "only_print", is_flag=True, help="Print the command instead.")
@click.option("--here", is_flag=True, help="Use this terminal, even inside tmux.")
@click.option("--yes", "-y", is_flag=True, help="Restore or hand off without asking.")
@click.option("--local", is_flag=True, help="On this machine, even if it ran on another.")
def resume(session_id: str, only_print: bool, here: bool, yes: bool, local: bool) -> None:
    """Continue a session in the best way that is left.

    It is resumed in its folder, else in the main checkout. A deleted transcript is restored from
    the archive. Failing those, a new session starts from a checkpoint. Inside tmux it opens in a
    new window. A session from another machine is resumed there, over ssh.
    """
    from cockpit.guidance.resume import best_way
    from cockpit.terminal.tmux import Tmux

    workspace = Workspace.load()
    archive = current_archive(workspace)
    session = retry_after_repair(workspace, lambda: archive.find(session_id))
    try:
        way = best_way(workspace, session, local=local)
    except CockpitError as error:
        instead = f"`cockpit context session:{session.short_id}` prints an excerpt to paste"
        raise CockpitError(f"{error}; {instead}") from None
    if way.is_remote and only_print:
        warn(f"{way.reason}.")
    elif way.asks and not yes:
        confirm(way.question, yes=False, undone=f"{way.reason}, and cockpit did not {way.action}")
    elif way.reason or not only_print:
        warn(way.notice)
    launch = way.prepare()
    tmux = None if here else Tmux.around(workspace.places.environ)
    if only_print:
        say(launch.typed(workspace.places))
    elif tmux:
        launch.in_new_window(tmux)
        warn("It is in a new tmux window.")
    else:
        launch.in_place()
