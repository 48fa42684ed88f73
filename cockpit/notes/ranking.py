"""Picks from the index the notes that a query may be about, and ranks them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

from cockpit.notes.index import NoteIndex
from cockpit.notes.indexing import consult
from cockpit.notes.matching.query import Query
from cockpit.notes.matching.verdict import judge
from cockpit.notes.note import Match
from cockpit.notes.sources import Source
from cockpit.workspace import Workspace

_CANDIDATES, _CANDIDATE_SHARE = 12, 0.3
_FREQUENT_SHARE, _FREQUENT_COUNT = 0.1, 4
_RUNNER_UP_SHARE = 0.6  # of the best score


def ranked_matches(
    workspace: Workspace,
    sources: list[Source],
    query: Query,
    may_see: Callable[[str, str], bool],
    patience: float | None,
) -> list[Match]:
    """The matches among the notes that `may_see` allows, by source and project, best first."""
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
    """Judges the notes that share the most by a rough count, and gives the matches best first."""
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
    """Each note once. It may be in two sources, as when people subscribe to what they publish."""
    first: dict[tuple[str, str], Match] = {}
    for match in matches:
        first.setdefault((match.note.id, match.note.title), match)
    return list(first.values())
