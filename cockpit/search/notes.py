"""The notes that belong among the results of a search of history."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cockpit.errors import CockpitError
from cockpit.notes.sources import find_sources
from cockpit.search.filters import Filters, Query
from cockpit.search.results import Match
from cockpit.text.words import nfc
from cockpit.workspace import Workspace

if TYPE_CHECKING:
    from cockpit.notes.note import Note

_MOST_WORDS_MEANT_WHOLE = 3


def readable_notes(workspace: Workspace) -> list[Note]:
    try:
        if not any(source.folder.exists() for source in find_sources(workspace)):
            return []
        from cockpit.notes.library import Library

        return Library(workspace).notes()
    except (CockpitError, OSError):  # history is still searched, and `notes list` says why
        return []


def matching_notes(notes: list[Note], query: Query, match: Match) -> list[Note]:
    """As strict as the sessions' `match`. Filters are about sessions, so they leave no notes."""
    if not (notes and query.terms) or query.filters != Filters():
        return []
    from cockpit.notes.search import search

    text = " ".join(f'"{term.text}"' if term.quoted else term.text for term in query.terms)
    wanted = [term.text.casefold() for term in query.terms if match == "exact" or term.quoted]
    if len(query.terms) > _MOST_WORDS_MEANT_WHOLE:  # a question, or an error that a note may cover
        wanted = []
    unwanted = [term.text.casefold() for term in query.excluded]
    texts = ((note, note_text(note).casefold()) for note in notes)
    fitting = [
        note
        for note, whole in texts
        if all(x in whole for x in wanted) and not any(x in whole for x in unwanted)
    ]
    return search(fitting, text) if fitting else []


def note_text(note: Note) -> str:
    return nfc(f"# {note.title}\n\n{note.body.strip()}\n\n{' '.join(note.tags)}".strip())
