"""cockpit notes add, edit and delete."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click
from msgspec.structs import replace

from cockpit.cli.notes.reading import described
from cockpit.cli.output import confirm, json_option, print_json, say, warn, yes_option
from cockpit.errors import CockpitError
from cockpit.notes.external_editor import edit_file, edit_text, keep_draft
from cockpit.notes.library import Library
from cockpit.notes.note import Note
from cockpit.notes.reading import parse_note, read_limited, read_note_text, split_tags
from cockpit.notes.writing import (
    CONFIDENCES,
    OUTCOMES,
    Contents,
    changed_text,
    new_text,
    redacted_text,
)
from cockpit.workspace import Workspace

if TYPE_CHECKING:
    from cockpit.notes.checks import Checker

Command = Callable[..., None]


def _part_options(command: Command) -> Command:
    options = [
        click.option("--title", help="One line that names the trap."),
        click.option("--symptom", help="What one sees. Quote the exact error."),
        click.option("--cause", help="Why it happens."),
        click.option("--resolution", help="What fixes it."),
        click.option("--evidence", help="Links, and what did not work."),
        click.option("--tag", "tags", multiple=True, help='May be repeated; "" leaves none.'),
        click.option("--visibility", type=click.Choice(["private", "public"])),
        click.option("--confidence", type=click.Choice(CONFIDENCES)),
        click.option("--outcome", type=click.Choice(OUTCOMES)),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _given(parts: dict[str, Any]) -> dict[str, Any]:
    tags = tuple(tag for text in parts["tags"] for tag in split_tags(f"{text},"))
    given = parts | {"tags": tags if parts["tags"] else None}
    return {name: value for name, value in given.items() if value is not None}


@click.command()
@click.argument("heading", metavar="[TITLE]", required=False)
@_part_options
@click.option(
    "--from-review",
    "session",
    is_flag=False,
    flag_value="",
    metavar="[ID]",
    help="Draft it from a struggle in this session, or in the latest one here.",
)
@click.option("--episode", type=click.IntRange(1), help="Which one, as the review numbers them.")
@click.option("--file", type=click.File("rb"), help="A whole note in Markdown; - for stdin.")
@click.option("--edit/--no-edit", default=None, help="Open $EDITOR [default: if a part is empty].")
@click.option("--update", "into", metavar="ID", help="Add it to this note instead.")
@click.option("--yes", "-y", is_flag=True, help="Save without asking.")
@json_option
def add(
    heading: str | None,
    session: str | None,
    episode: int | None,
    file: BinaryIO | None,
    edit: bool | None,
    into: str | None,
    yes: bool,
    as_json: bool,
    **parts: Any,
) -> None:
    """Write a note, or draft one from a struggle.

    Before saving, it shows when the note would fire and which notes are like it. It asks
    nothing, and opens no editor unbidden, when standard input is not a terminal.
    """
    from cockpit.cli.notes.from_review import Draft, drafted
    from cockpit.cli.reading import current_archive
    from cockpit.notes.checks import Checker

    if (episode and session is None) or (file and session is not None):
        raise click.UsageError("--episode goes with --from-review, and --file goes without it")
    workspace = Workspace.load()
    library = Library(workspace)
    target = library.own(into) if into else None
    given = _given(parts | {"title": parts["title"] or heading})
    asks = sys.stdin.isatty() and not yes
    draft = Draft(Contents())
    if session is not None:
        draft = drafted(workspace, current_archive(workspace), session, episode)
    else:
        with suppress(CockpitError):  # history only serves the checks
            current_archive(workspace)
    contents = replace(draft.contents, **given)
    if target and not file and not contents.title:
        contents.title = target.title
    if file:
        text = redacted_text(read_limited(file))
        text = changed_text(text, contents) if given else text
    else:
        text = new_text(contents)
    is_whole = file or all((contents.title, contents.symptom, contents.cause, contents.resolution))
    if edit or (edit is None and asks and not is_whole):
        text = _edited(workspace, text, asks)
    elif not file and not contents.title:
        raise click.UsageError("a note needs a title; give one, or use --edit or --from-review")
    note = _settle(library, Checker(workspace), text, draft.error, target, asks)
    _report(note, as_json)
    draft.settle()


def _edited(workspace: Workspace, text: str, asks: bool) -> str:
    """Opens the editor until the text is a note. Given up, the writing is kept in a file."""
    start = text
    while True:
        text = edit_text(workspace.paths, text)
        try:
            parse_note(text)
            return text
        except CockpitError as error:
            if text == start:
                raise CockpitError("nothing was written, so nothing was saved") from None
            warn(f"That is no note yet: {error}.")
            if not (asks and _choose("[e]dit again, or [n]ot now?", "en") == "e"):
                kept = keep_draft(workspace.paths, text)
                raise CockpitError(f"not saved; mend {kept} and add it with --file") from None


def _settle(
    library: Library, checker: Checker, text: str, error: str, target: Note | None, asks: bool
) -> Note:
    """Show the checks, and save as the person chooses."""
    while True:
        draft = parse_note(text)
        checks = checker.check(draft, error)
        for finding in checks.findings(draft):
            warn(str(finding))
        numbered = {str(number): note for number, note in enumerate(checks.similar, 1)}
        for number, note in numbered.items():
            how = f"[{number}] updates it" if asks else f"--update {note.id}"
            warn(f"! Like: {note.title} ({how})")
        choice = (
            _choose("[s]ave, [e]dit, or [n]ot now?", "sen" + "".join(numbered)) if asks else "s"
        )
        if choice == "e":
            text = _edited(library.workspace, text, asks)
            continue
        reason = "not saved"
        if choice != "n":
            other = numbered.get(choice, target)
            try:
                return library.merge(draft, other.key) if other else library.add_text(text)
            except (CockpitError, OSError) as fault:
                reason = f"not saved ({fault})"
        kept = keep_draft(library.workspace.paths, redacted_text(text))
        raise CockpitError(f"{reason}; `cockpit notes add --file {kept}` takes it up again")


def _choose(question: str, letters: str) -> str:
    choices = click.Choice(list(letters), case_sensitive=False)
    try:
        return str(click.prompt(question, letters[0], type=choices, show_choices=False, err=True))
    except click.Abort:
        return "n"


@click.command()
@click.argument("name", metavar="ID")
@_part_options
@json_option
def edit(name: str, as_json: bool, **parts: Any) -> None:
    """Change a note: the parts given, or else all of it in $EDITOR.

    Other fields and sections are kept.
    """
    library = Library(Workspace.load())
    if given := _given(parts):
        _report(library.update(name, Contents(**given)), as_json)
        return
    note = library.own(name)
    before = read_note_text(note.path)
    edit_file(Path(note.path))
    try:
        after = read_note_text(note.path)
        if after == before:
            warn("Nothing was changed.")
            return
        note = library.replace_text(note, changed_text(after, Contents()), was=after)
    except CockpitError as error:
        raise CockpitError(f"{note.path} is saved, but skipped until mended: {error}") from None
    _report(note, as_json)


@click.command()
@click.argument("name", metavar="ID")
@yes_option
def delete(name: str, yes: bool) -> None:
    """Delete one of your notes."""
    library = Library(Workspace.load())
    note = library.own(name)
    confirm(f'Delete "{note.title}"?', yes=yes, undone="nothing was deleted")
    library.delete(note)
    say(f"Deleted {note.path}")


def _report(note: Note, as_json: bool) -> None:
    if as_json:
        print_json(described(note))
    else:
        say(f"Saved {note.id} in {note.path}")
