"""cockpit notes list, search, show and match."""

from __future__ import annotations

import sys
from typing import Any

import click
import msgspec

from cockpit.cli.output import QueryCommand, json_option, print_json, read_stdin, say, warn
from cockpit.notes.library import Library
from cockpit.notes.match import covering_notes, is_open_to, match_notes
from cockpit.notes.note import Note
from cockpit.notes.render import gist, labels
from cockpit.notes.search import filtered
from cockpit.projects import project_of
from cockpit.text.display import plural
from cockpit.text.saved import decode
from cockpit.workspace import Workspace

_EMPTY = "No notes yet. `cockpit notes add` writes one."


def described(note: Note) -> dict[str, Any]:
    """A note in JSON, without its text."""
    fields = msgspec.structs.asdict(note)
    del fields["body"]
    return fields | {"key": note.key}


@click.command("list")
@click.option("--tag", help="Only notes with this tag.")
@click.option("--source", help="Only own, caveat, community, or one subscription.")
@json_option
def list_notes(tag: str | None, source: str | None, as_json: bool) -> None:
    """List the notes, the last updated first."""
    library = Library(Workspace.load())
    everything = notes = library.notes()
    for name, value in (("tag", tag), ("source", source)):
        notes = filtered(notes, name, value) if value else notes
    if as_json:
        print_json([described(note) for note in notes])
    else:
        for note in notes:
            _say_heading(note)
        if not notes:
            warn("No note passes that filter." if everything else _EMPTY)
    if problems := library.problems():
        warn(f"{plural(len(problems), 'file')} skipped:")
        for problem in problems[:5]:
            warn(f"  {problem}")


@click.command(cls=QueryCommand)
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True)
@json_option
def search(query: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Search the notes of every source.

    QUERY takes words, "a phrase", -word, tag:NAME, source:NAME and visibility:public.
    """
    library = Library(Workspace.load())
    found = library.search(" ".join(query))
    if as_json:
        print_json([described(note) for note in found[:limit]])
        return
    for note in found[:limit]:
        _say_heading(note)
        say(f"  {gist(note)}\n" if note.symptom else "")
    if not found:
        warn("No note matches." if library.notes() else _EMPTY)
    elif len(found) > limit:
        warn(f"{len(found) - limit} more; --limit shows them.")


@click.command()
@click.argument("name", metavar="ID")
@json_option
def show(name: str, as_json: bool) -> None:
    """Print a note.

    ID may be the start of an id.
    """
    note = Library(Workspace.load()).get(name)
    if as_json:
        parts = {name: getattr(note, name) for name in ("symptom", "cause", "resolution", "body")}
        print_json(described(note) | parts)
    else:
        say(f"# {note.title}\n{labels(note)}\n{note.path}\n")
        click.echo(note.body.strip())  # inert already, and `say` would turn its tabs into spaces


@click.command()
@click.argument("words", metavar="[TEXT]", nargs=-1)
@click.option("--error", is_flag=True, help="The text is a tool's error, not a prompt.")
@json_option
def match(words: tuple[str, ...], error: bool, as_json: bool) -> None:
    """Show what the hook would give for a prompt or an error.

    The text is TEXT, or else standard input. The session is a new one in this folder.
    """
    if words in ((), ("-",)):
        if not words and sys.stdin.isatty():
            raise click.UsageError("give the text as an argument, or on standard input")
        data = read_stdin()
    else:
        data = " ".join(words).encode(errors="replace")
    text = decode(data).text
    workspace = Workspace.load()
    matches = match_notes(workspace, text, error=error, patience=None)
    if as_json:
        print_json([described(found.note) | {"why": found.why} for found in matches])
        return
    for found in matches:
        _say_heading(found.note)
        say(f"  {found.why}")
    if not matches:
        withheld = covering_notes(workspace, text, error=error, patience=None)
        warn("No note would be given.")
        for found in withheld:
            warn(f"{found.note.key} matches, but {_why_withheld(workspace, found.note)}.")


def _why_withheld(workspace: Workspace, note: Note) -> str:
    if not workspace.settings.notes.at_once:
        return "at_once is 0"
    if "community/" in note.source and note.source not in workspace.settings.notes.allow:
        return f"needs `cockpit notes community allow {note.source}`"
    is_near = is_open_to(project_of(workspace.cwd), note.confined_to)
    if not is_near and workspace.settings.recall.scope != "all":
        return f"is private to {note.project}"
    return "Caveat's own hook gives it"


def _say_heading(note: Note) -> None:
    say(f"{note.title}\n  {note.key} · {labels(note)}")
