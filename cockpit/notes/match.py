"""Which notes a prompt or a tool's error is about. Light enough for the hook."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable

from msgspec import Struct

from cockpit.notes import caveat
from cockpit.notes.index import NoteIndex, consult
from cockpit.notes.matching.query import Query, read_query
from cockpit.notes.matching.verdict import judge
from cockpit.notes.note import Note
from cockpit.notes.sources import Source, find_sources, is_allowed
from cockpit.projects import project_name, project_of
from cockpit.workspace import Workspace

HOOK_PATIENCE = 1.0  # seconds spent on notes that the index has not seen
_CANDIDATES, _CANDIDATE_SHARE = 12, 0.3
_FREQUENT_SHARE, _FREQUENT_COUNT = 0.1, 4
_RUNNER_UP_SHARE = 0.6  # of the best score


class Match(Struct, frozen=True):
    note: Note
    score: float
    why: str  # for the log: `quotes "…"` or `shares a, b`


def match_notes(
    workspace: Workspace,
    text: str,
    *,
    error: bool,
    agent: str = "claude",
    cwd: str = "",
    patience: float | None = HOOK_PATIENCE,
) -> list[Match]:
    """What the model of a session in `cwd` may be given unasked, best first.

    With `patience` None, every file is looked at and every change is read, however long it takes.
    """
    settings = workspace.settings.notes
    if not settings.at_once:
        return []
    cwd = cwd or workspace.cwd
    sources = find_sources(workspace)
    is_hooked = any(s.is_caveats for s in sources) and caveat.is_hooked(
        workspace.places, agent, cwd
    )
    allowed = {
        s.name for s in sources if is_allowed(workspace, s) and not (s.is_caveats and is_hooked)
    }
    project = project_of(cwd)

    def may_see(source: str, confined_to: str) -> bool:
        is_near = workspace.settings.recall.scope == "all" or _is_for(confined_to, project)
        return is_near and source in allowed

    query = read_query(text, error=error)
    return _matches(workspace, sources, query, may_see, patience)[: settings.at_once]


def covering_notes(
    workspace: Workspace, text: str, *, error: bool = True, patience: float | None = HOOK_PATIENCE
) -> list[Match]:
    """The same for the person, who sees the notes of every source and project."""
    query = read_query(text, error=error)
    return _matches(workspace, find_sources(workspace), query, lambda *_: True, patience)


def reaches(note: Note, project: str) -> bool:
    """Whether a note is for the sessions of a project."""
    return _is_for(note.confined_to, project)


def _is_for(confined_to: str, project: str) -> bool:
    named = os.path.normpath(os.path.expanduser(confined_to))
    return not confined_to or named in (os.path.normpath(project), project_name(project))


def _matches(
    workspace: Workspace,
    sources: list[Source],
    query: Query,
    may_see: Callable[[str, str], bool],
    patience: float | None,
) -> list[Match]:
    if not query.terms:
        return []

    def ask(index: NoteIndex) -> tuple[list[Match], bool]:
        hidden = [
            n for *audience, some in index.audiences() if not may_see(*audience) for n in some
        ]
        matches = _rank(index, query, hidden)
        return matches, all(index.is_current(match.note) for match in matches)

    in_hook = patience is not None
    matches, current = consult(
        workspace.paths, sources, ask, patience=patience, trust_watch=in_hook
    )
    if not current:
        matches, _ = consult(workspace.paths, sources, ask, patience=patience)
    return _distinct([m for m in matches if m.score >= _RUNNER_UP_SHARE * matches[0].score])


def _rank(index: NoteIndex, query: Query, hidden: list[int]) -> list[Match]:
    """Only the notes that share the most, by a rough count, are judged."""
    lookups = query.lookups()
    holders = index.holders(lookups)
    promise: defaultdict[int, float] = defaultdict(float)
    for term, numbers in holders.items():
        weight = lookups[term] / len(numbers) ** 0.2
        for number in numbers:
            promise[number] += weight
    for number in hidden:
        promise.pop(number, None)
    best = sorted(promise, key=promise.__getitem__, reverse=True)[:_CANDIDATES]
    many = max(_FREQUENT_COUNT, _FREQUENT_SHARE * index.count())
    frequent = {term for term, numbers in holders.items() if len(numbers) >= many}
    matches = [
        Match(index.note(number), verdict.score, verdict.why)
        for number in best
        if promise[number] >= _CANDIDATE_SHARE * promise[best[0]]
        and (verdict := judge(query, index.profile(number), frequent))
    ]
    return sorted(matches, key=lambda m: (-m.score, not m.note.is_own, m.note.key))


def _distinct(matches: list[Match]) -> list[Match]:
    """One note may be in two sources, as when people subscribe to what they publish."""
    first: dict[tuple[str, str], Match] = {}
    for match in matches:
        first.setdefault((match.note.id, match.note.title), match)
    return list(first.values())
