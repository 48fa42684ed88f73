"""Brings the note index up to date: on a copy in memory, which then replaces the file."""

from __future__ import annotations

import math
import os
import sqlite3
import time
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TypeVar

from msgspec import DecodeError, msgpack

from cockpit.errors import CockpitError
from cockpit.files import make_private_folder, remove_drafts, write_atomically
from cockpit.locks import FileLock
from cockpit.notes.index import VERSION, NoteIndex
from cockpit.notes.matching.profile import profile_of
from cockpit.notes.sources import Source
from cockpit.notes.survey import WATCHED_NOTES, Stamp, Survey
from cockpit.paths import Paths

SURVEY_SECONDS = 15  # how long a hook trusts the watch over a large vault
# What a hook spends on reading notes for itself while another process writes the index.
_BYSTANDER_SECONDS = 0.1
_DAMAGE = (sqlite3.Error, DecodeError, TypeError, UnicodeError)  # TypeError: a row is missing
_SCHEMA = """
CREATE TABLE about (version TEXT, watch BLOB, files INTEGER);
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, source TEXT, stamp BLOB, problem TEXT
);
CREATE TABLE notes (id INTEGER PRIMARY KEY, project TEXT, profile BLOB, note BLOB);
CREATE TABLE audiences (source TEXT, project TEXT, notes BLOB);
CREATE TABLE terms (term TEXT PRIMARY KEY, notes BLOB) WITHOUT ROWID;
"""

T = TypeVar("T")


def index_path(paths: Paths) -> Path:
    return paths.cache / "notes.db"


def consult(
    paths: Paths,
    sources: list[Source],
    question: Callable[[NoteIndex], T],
    *,
    patience: float | None = None,
    trust_watch: bool = False,
) -> T:
    """Put a question to an index that has taken in what changed. A damaged one is built again.

    With `patience`, reading notes stops after so many seconds, and the next call goes on.
    """
    path = index_path(paths)
    if trust_watch and (index := NoteIndex.open(path)):
        with closing(index), suppress(*_DAMAGE):
            if _watch_holds(index, path, sources):
                return question(index)
    with suppress(*_DAMAGE), closing(_updated_index(path, sources, patience)) as index:
        return question(index)
    with closing(_updated_index(path, sources, patience, anew=True)) as index:
        return question(index)


def _watch_holds(index: NoteIndex, path: Path, sources: list[Source]) -> bool:
    if index.count() > WATCHED_NOTES:
        try:
            if not 0 <= time.time() - os.stat(path).st_mtime < SURVEY_SECONDS:
                return False
        except OSError:
            return False
    watch = index.watch()
    return watch is not None and watch.holds(sources)


def _updated_index(
    path: Path, sources: list[Source], patience: float | None, *, anew: bool = False
) -> NoteIndex:
    """The index with all changes taken in, even where its file cannot be written."""
    started = time.monotonic()
    survey = Survey(sources)
    with ExitStack() as stack:
        stored = None if anew else NoteIndex.open(path)
        if stored:
            stack.callback(stored.close)
            if _is_unchanged(stored, survey):
                with suppress(OSError):
                    os.utime(path)  # the time of the last survey
                stack.pop_all()
                return stored
        index = _copy_of(stored)
    with ExitStack() as stack:
        may_write = bool(stored or survey.files) and _lock(stack, path)
        if patience is not None and not may_write:
            patience = min(patience, _BYSTANDER_SECONDS)
        _Update(index).follow(survey, math.inf if patience is None else started + patience)
        if may_write:
            with suppress(OSError, sqlite3.Error):
                remove_drafts(path)
                write_atomically(path, index.connection.serialize())
    return index


def _is_unchanged(index: NoteIndex, survey: Survey) -> bool:
    return index.watch() == survey.watch() and _known_files(index) == survey.files


def _known_files(index: NoteIndex) -> dict[str, tuple[str, Stamp]]:
    decode = msgpack.Decoder(Stamp).decode
    rows = index.connection.execute("SELECT path, source, stamp FROM files")
    return {path: (source, decode(stamp)) for path, source, stamp in rows}


def _copy_of(stored: NoteIndex | None) -> NoteIndex:
    connection = sqlite3.connect(":memory:")
    connection.execute("PRAGMA secure_delete = ON")  # a deleted note leaves no text behind
    if stored:
        stored.connection.backup(connection)
    else:
        connection.executescript(_SCHEMA)
        connection.execute("INSERT INTO about VALUES (?, NULL, 0)", (VERSION,))
    return NoteIndex(connection)


def _lock(stack: ExitStack, path: Path) -> bool:
    try:
        make_private_folder(path.parent)
        stack.enter_context(FileLock(path.with_suffix(".lock")))
    except OSError:
        return False
    return True


class _Update:
    def __init__(self, index: NoteIndex) -> None:
        self._index = index
        self._execute = index.connection.execute
        self._dropped: set[int] = set()
        self._added: defaultdict[str, list[int]] = defaultdict(list)  # every term that changes

    def follow(self, survey: Survey, deadline: float) -> None:
        """Drops what is out of date and only then reads, so an unfinished update is never wrong."""
        known = _known_files(self._index)
        for path in known:
            if known[path] != survey.files.get(path):
                self._drop(path)
        unread = deque(x for x in survey.newest_first() if known.get(x) != survey.files[x])
        while unread:
            path = unread.popleft()
            self._add(path, *survey.files[path])
            if time.monotonic() > deadline:
                break
        self._write_terms()
        self._write_audiences()
        watch = None if unread else msgpack.encode(survey.watch())
        self._execute("UPDATE about SET watch = ?, files = (SELECT count(*) FROM files)", (watch,))
        self._index.connection.commit()

    def _drop(self, path: str) -> None:
        query = "SELECT id, problem FROM files WHERE path = ?"
        number, problem = self._execute(query, (path,)).fetchone()
        if not problem:
            self._dropped.add(number)
            for term in self._index.profile(number).terms():
                self._added.setdefault(term, [])
        self._execute("DELETE FROM files WHERE id = ?", (number,))
        self._execute("DELETE FROM notes WHERE id = ?", (number,))

    def _add(self, path: str, source: str, stamp: Stamp) -> None:
        from cockpit.notes.reading import parse_note, read_note_text
        from cockpit.text.secrets import safe_text

        note, problem = None, ""
        try:
            note = parse_note(read_note_text(path), path, source)
        except OSError as error:
            problem = error.strerror or "cannot be read"
        except CockpitError as error:
            problem = safe_text(str(error))
        row = (path, source, msgpack.encode(stamp), problem)
        number = self._execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?)", row).lastrowid or 0
        if note:
            profile = profile_of(note)
            packed = (number, note.confined_to, msgpack.encode(profile), msgpack.encode(note))
            self._execute("INSERT INTO notes VALUES (?, ?, ?, ?)", packed)
            for term in profile.terms():
                self._added[term].append(number)

    def _write_terms(self) -> None:
        for term, added in sorted(self._added.items()):
            held = self._index.holders([term]).get(term, [])
            if numbers := [number for number in held if number not in self._dropped] + added:
                self._execute("REPLACE INTO terms VALUES (?, ?)", (term, msgpack.encode(numbers)))
            else:
                self._execute("DELETE FROM terms WHERE term = ?", (term,))

    def _write_audiences(self) -> None:
        audiences = defaultdict(list)
        rows = self._execute("SELECT source, project, id FROM files JOIN notes USING (id)")
        for source, project, number in rows:
            audiences[source, project].append(number)
        self._execute("DELETE FROM audiences")
        for audience, numbers in audiences.items():
            row = (*audience, msgpack.encode(numbers))
            self._execute("INSERT INTO audiences VALUES (?, ?, ?)", row)
