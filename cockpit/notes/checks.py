"""What a note would do if it were saved: whether it fires, how often, and what it repeats."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress

from msgspec import Struct
from rapidfuzz import fuzz, utils

from cockpit.errors import CockpitError
from cockpit.history.archive import Archive, Session
from cockpit.model import Prompt
from cockpit.notes.library import Library
from cockpit.notes.match import covering_notes
from cockpit.notes.matching.profile import profile_of
from cockpit.notes.matching.query import read_query
from cockpit.notes.matching.verdict import judge
from cockpit.notes.note import Note
from cockpit.parsers.hooks import Hooks
from cockpit.projects import project_name
from cockpit.text.display import one_line, plural
from cockpit.workspace import Workspace

PROMPTS = 200
_NOISY_SHARE = 0.03
_SIMILAR_TITLE = 85  # of 100
_EVENTS_AT_ONCE = 2000


class Finding(Struct, frozen=True):
    is_good: bool
    text: str

    def __str__(self) -> str:
        return f"{'✓' if self.is_good else '!'} {self.text}"


class Checks(Struct, frozen=True):
    fires_on_own_error: bool
    prompts: int  # how many were looked at
    fired_on: list[str]
    similar: list[Note]  # of the person's own, to update instead

    def findings(self, note: Note) -> list[Finding]:
        silent = "Silent on its own error: quote more of it" if note.symptom else "No symptom yet"
        fires = self.fires_on_own_error
        findings = [Finding(fires, "Fires on its own error" if fires else silent)]
        is_quiet = len(self.fired_on) <= max(2, _NOISY_SHARE * self.prompts)
        count = f"Fires on {len(self.fired_on)} of the last {plural(self.prompts, 'prompt')}"
        example = "" if is_quiet else f', such as "{self.fired_on[0]}"'
        findings.append(Finding(is_quiet, count + example if self.prompts else "No prompts to try"))
        if not self.similar:
            findings.append(Finding(True, "No note like it"))
        if note.confined_to:
            only = project_name(note.project)
            findings.append(Finding(True, f"Private: for {only} sessions only"))
        return findings


class Checker:
    """Reads the recent prompts once, and can then check each edit of a draft."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        prompts = []
        with closing(Archive(workspace.paths)) as archive, suppress(CockpitError, sqlite3.Error):
            prompts = _last_prompts(archive)  # unreadable history must not stop a note
        self._prompts = [(text, read_query(Hooks().typed(text), error=False)) for text in prompts]

    def check(self, note: Note, error: str = "") -> Checks:
        """Tries the note on the prompts and on `error`, for which its symptom may stand."""
        profile = profile_of(note)
        error = error or note.symptom
        return Checks(
            judge(read_query(error, error=True), profile) is not None,
            len(self._prompts),
            [one_line(text, 60) for text, query in self._prompts if judge(query, profile)],
            self._similar(note, error),
        )

    def _similar(self, note: Note, error: str) -> list[Note]:
        similar = [
            match.note
            for text, is_error in ((error, True), (note.title, False))
            for match in covering_notes(self._workspace, text, error=is_error, patience=None)
        ]
        similar += [
            other
            for other in Library(self._workspace).notes()
            if fuzz.token_sort_ratio(
                note.title,
                other.title,
                processor=utils.default_process,
                score_cutoff=_SIMILAR_TITLE,
            )
        ]
        return [*dict.fromkeys(n for n in similar if n.is_own and n.path != note.path)][:3]


def _last_prompts(archive: Archive) -> list[str]:
    found: list[tuple[float, str]] = []
    for session in archive.sessions(limit=10 * PROMPTS):
        if len(found) == PROMPTS and session.updated <= found[-1][0]:
            break
        found += _prompts_from_the_end(archive, session)
        found = sorted(found, reverse=True)[:PROMPTS]
    return [text for _, text in found]


def _prompts_from_the_end(archive: Archive, session: Session) -> Iterator[tuple[float, str]]:
    count = 0
    for stop in range(session.length, 0, -_EVENTS_AT_ONCE):
        for event in archive.stream(session.transcript, max(0, stop - _EVENTS_AT_ONCE), stop):
            if isinstance(event, Prompt) and not event.subagent:
                count += 1
                yield event.time or session.updated, event.text
        if count >= PROMPTS:
            return
