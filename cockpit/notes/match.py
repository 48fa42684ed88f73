"""Which notes a prompt or a tool's error is about. Light enough for the hook."""

from __future__ import annotations

import os
from collections import Counter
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

HOOK_PATIENCE = 0.5  # seconds spent on notes that the index has not seen
_CANDIDATES = 12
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
    withheld = [source for source in sources if not is_allowed(workspace, source)]
    caveats = [source for source in sources if source.is_caveats]
    if caveats and caveat.is_hooked(workspace.places, agent, cwd):
        withheld += caveats

    def may_see(note: Note) -> bool:
        return workspace.settings.recall.scope == "all" or reaches(note, project_of(cwd))

    query = read_query(text, error=error)
    return _matches(workspace, sources, query, withheld, may_see, patience)[: settings.at_once]


def covering_notes(
    workspace: Workspace, text: str, *, error: bool = True, patience: float | None = HOOK_PATIENCE
) -> list[Match]:
    """The same for the person, who sees the notes of every source and project."""
    query = read_query(text, error=error)
    return _matches(workspace, find_sources(workspace), query, [], lambda _: True, patience)


def reaches(note: Note, project: str) -> bool:
    """A private note that names its project stays there: it may hold one client's details."""
    if note.visibility == "public" or not note.project:
        return True
    named = os.path.normpath(os.path.expanduser(note.project))
    return named in (os.path.normpath(project), project_name(project))


def _matches(
    workspace: Workspace,
    sources: list[Source],
    query: Query,
    withheld: list[Source],
    may_see: Callable[[Note], bool],
    patience: float | None,
) -> list[Match]:
    if not query.lookups():
        return []

    def ask(index: NoteIndex) -> tuple[list[Match], bool]:
        hidden = index.numbers_in([source.name for source in withheld]) if withheld else set()
        matches = [match for match in _rank(index, query, hidden) if may_see(match.note)]
        return matches, all(index.is_current(match.note) for match in matches)

    in_hook = patience is not None
    matches, current = consult(
        workspace.paths, sources, ask, patience=patience, trust_watch=in_hook
    )
    if not current:
        matches, _ = consult(workspace.paths, sources, ask, patience=patience)
    return _distinct([m for m in matches if m.score >= _RUNNER_UP_SHARE * matches[0].score])


def _rank(index: NoteIndex, query: Query, hidden: set[int]) -> list[Match]:
    lookups = query.lookups()
    holders = index.holders(lookups)
    promise: Counter[int] = Counter()
    for term, numbers in holders.items():
        weight = round(100 * lookups[term] / len(numbers) ** 0.2)
        for number in numbers:
            promise[number] += weight
    for number in hidden:
        del promise[number]
    many = max(_FREQUENT_COUNT, _FREQUENT_SHARE * index.count())
    frequent = {term for term, numbers in holders.items() if len(numbers) >= many}
    matches = [
        Match(index.note(number), verdict.score, verdict.why)
        for number, _ in promise.most_common(_CANDIDATES)
        if (verdict := judge(query, index.profile(number), frequent))
    ]
    return sorted(matches, key=lambda m: (-m.score, not m.note.is_own, m.note.key))


def _distinct(matches: list[Match]) -> list[Match]:
    """One note may be in two sources, as when people subscribe to what they publish."""
    first: dict[tuple[str, str], Match] = {}
    for match in matches:
        first.setdefault((match.note.id, match.note.title), match)
    return list(first.values())
