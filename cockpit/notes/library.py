"""All notes of all sources: to list, search and get, and the person's own to change."""

from __future__ import annotations

import os
from collections import defaultdict
from pathlib import Path

from cockpit.errors import CockpitError
from cockpit.files import make_private_folder, write_atomically
from cockpit.locks import FileLock
from cockpit.notes.index import NoteIndex
from cockpit.notes.indexing import consult
from cockpit.notes.note import Note, Problem
from cockpit.notes.reading import SIZE_LIMIT, parse_note, read_note_text
from cockpit.notes.search import search
from cockpit.notes.sources import find_sources, is_allowed, own_vault
from cockpit.notes.survey import Survey
from cockpit.notes.writing import (
    Contents,
    changed_text,
    completed,
    merged,
    new_id,
    new_text,
    redacted_text,
)
from cockpit.text.words import nfc
from cockpit.workspace import Workspace


class Library:
    """The notes of all sources, as their files are at each call.

    With `for_model`, the subscriptions that the person has not allowed are left out.
    """

    def __init__(self, workspace: Workspace, *, for_model: bool = False) -> None:
        self.workspace = workspace
        self._for_model = for_model

    def notes(self) -> list[Note]:
        """The person's own first, and the last updated first."""
        sources = find_sources(self.workspace)
        shown = [s.name for s in sources if not self._for_model or is_allowed(self.workspace, s)]
        notes = consult(self.workspace.paths, sources, NoteIndex.notes)
        notes = sorted((note for note in notes if note.source in shown), key=lambda n: n.path)
        notes.sort(key=lambda note: note.updated, reverse=True)
        return sorted(notes, key=lambda note: shown.index(note.source))

    def search(self, query: str) -> list[Note]:
        """Best first. Takes "a phrase", and the filters tag:, source: and visibility:."""
        return search(self.notes(), query)

    def get(self, name: str) -> Note:
        """The note of this key or id, or of the start of either. Raises CockpitError."""
        name = nfc(name)
        notes = self.notes()
        if exact := next((note for note in notes if note.key == name), None):
            return exact
        for problem in self.problems():  # or its name would be taken for the start of another's
            if nfc(Path(problem.path).stem) == name:
                raise CockpitError(f"{problem.path} is skipped until mended: {problem.reason}")
        found = [note for note in notes if note.id == name] or [
            note for note in notes if name and any(n.startswith(name) for n in (note.key, note.id))
        ]
        if len(found) == 1:
            return found[0]
        if found:
            keys = ", ".join(note.key for note in found[:4])
            raise CockpitError(f"{name} could be any of {len(found)} notes: {keys}")
        raise CockpitError(f"there is no note {name!r}; `cockpit notes search` finds one")

    def problems(self) -> list[Problem]:
        """The broken notes, and whatever else in a vault is skipped."""
        sources = find_sources(self.workspace)
        problems = Survey(sources).problems
        problems += consult(self.workspace.paths, sources, NoteIndex.problems)
        paths = defaultdict(list)
        for note in self.notes():
            paths[note.key].append(note.path)
        for first, *others in paths.values():
            problems += [Problem(path, f"has the same id as {first}") for path in others]
        return sorted(problems, key=lambda problem: problem.path)

    def add(self, contents: Contents) -> Note:
        return self.add_text(new_text(contents))

    def add_text(self, text: str) -> Note:
        """Save a whole new note, front matter and all. It never replaces another."""
        text = redacted_text(text)
        note = parse_note(text)
        folder = own_vault(self.workspace) / "entries" / "misc"
        make_private_folder(folder)
        with self._lock():
            taken = {other.id for other in self.notes() if other.is_own}
            taken |= {os.path.splitext(name)[0].lower() for name in os.listdir(folder)}
            note_id = new_id(note.id or note.title, taken)
            return _write(folder / f"{note_id}.md", completed(text, note_id))

    def update(self, name: str, contents: Contents) -> Note:
        """Change the parts that `contents` gives, and keep all else."""
        with self._lock():
            note = self.own(name)
            text = changed_text(read_note_text(note.path), contents)
            return _write(Path(note.path), completed(text, note.id))

    def merge(self, draft: Note, name: str) -> Note:
        """Add what a draft says to a note that is about the same trap."""
        return self.update(name, merged(draft, self.own(name)))

    def replace_text(self, note: Note, text: str, *, was: str) -> Note:
        """Save an edit of the whole file, unless the file changed since `was` was read from it."""
        text = redacted_text(text)
        with self._lock():
            require_own(note)
            if os.path.exists(note.path) and read_note_text(note.path) != was:
                raise CockpitError(f"{note.path} was changed by something else in the meantime")
            return _write(Path(note.path), completed(text, parse_note(text, note.path).id))

    def delete(self, note: Note) -> str:
        """Returns the file's text, which `restore` takes."""
        require_own(note)
        text = read_note_text(note.path)
        os.unlink(note.path)
        return text

    def restore(self, note: Note, text: str) -> None:
        if os.path.lexists(note.path):
            raise CockpitError(f"{note.path} exists again")
        write_atomically(Path(note.path), text)

    def own(self, name: str) -> Note:
        """The same as `get`, for a note that is to be changed."""
        return require_own(self.get(name))

    def _lock(self) -> FileLock:
        make_private_folder(self.workspace.paths.cache)
        return FileLock(self.workspace.paths.cache / "vault.lock", wait=10)


def require_own(note: Note) -> Note:
    if note.source == "caveat":
        raise CockpitError(
            f'{note.key} is in Caveat\'s vault; set vault = "caveat" under [notes] to write there'
        )
    if not note.is_own:
        raise CockpitError(f"{note.key} belongs to a subscription, which is read-only")
    return note


def _write(path: Path, text: str) -> Note:
    if len(text.encode()) > SIZE_LIMIT:
        raise CockpitError(f"a note may be {SIZE_LIMIT // 1_000_000} MB at most")
    note = parse_note(text, str(path))
    write_atomically(path, text)
    return note
