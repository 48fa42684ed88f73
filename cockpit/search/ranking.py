"""Turns the index's passages into one result per session.

A session ranks by its best passage, so a marathon gains nothing from its size.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, cast

import tantivy
from tantivy import DocAddress, Query

from cockpit.history.archive import Archive, Session
from cockpit.history.index.passages import NOWHERE
from cockpit.history.index.schema import NEIGHBOURS, SCHEMA
from cockpit.search.evidence import Evidence, SearchTerms, examine
from cockpit.search.results import Found, Hit
from cockpit.text.words import folded, nfc

_PASSAGES_TRIED_PER_TRANSCRIPT = 4
_EXTRA_PASSAGES_PER_TIER = 150  # read in search of a match as typed
_RELATED_PASSAGES = 200
_RUNNER_UP_SHARES = (0.3, 0.15)  # what a session's next best passages add to a related score


class _Candidate(NamedTuple):
    score: float
    transcript: int
    start: int
    stop: int
    time: int
    address: DocAddress


class Ranked(NamedTuple):
    session: Session
    evidence: Evidence
    is_literal: bool = True

    def found(self) -> Found:
        return Found(self.session, tuple(self.evidence.hits))


class Ranker:
    def __init__(self, archive: Archive, searcher: tantivy.Searcher, limit: int) -> None:
        self._archive = archive
        self._searcher = searcher
        self._limit = limit
        self._owners: dict[int, Session | None] = {}

    def by_tiers(self, tiers: list[Query], wanted: SearchTerms) -> list[Ranked]:
        """Sessions that hold every pattern. Those that hold the text as typed come first."""
        literal: dict[tuple[str, str], Ranked] = {}
        others: dict[tuple[str, str], Ranked] = {}
        settled: set[int] = set()
        for tier in tiers:
            tries: Counter[int] = Counter()
            done = set(settled)
            for candidate in self._candidates(tier, done):
                tries[candidate.transcript] += 1
                if tries[candidate.transcript] >= _PASSAGES_TRIED_PER_TRANSCRIPT:
                    done.add(candidate.transcript)
                ranked = self._confirm(candidate, wanted)
                if ranked and ranked.is_literal:
                    literal.setdefault(_key(ranked.session), ranked)
                    settled.add(candidate.transcript)
                    done.add(candidate.transcript)
                elif ranked:
                    others.setdefault(_key(ranked.session), ranked)
                if len(literal) >= self._limit:
                    return list(literal.values())
                if tries.total() > 4 * self._limit + _EXTRA_PASSAGES_PER_TIER:
                    break
        rest = [ranked for key, ranked in others.items() if key not in literal]
        return [*literal.values(), *rest][: self._limit]

    def by_score(self, query: Query, wanted: SearchTerms) -> list[Ranked]:
        """Sessions that hold some of the patterns."""
        results: dict[tuple[str, str], Ranked] = {}
        seen: set[int] = set()
        while len(results) < self._limit:
            by_transcript: dict[int, list[_Candidate]] = {}
            page = self._page(query, seen, _RELATED_PASSAGES)
            for candidate in page:
                by_transcript.setdefault(candidate.transcript, []).append(candidate)
            seen.update(by_transcript)
            for best, *_ in sorted(by_transcript.values(), key=_combined_score, reverse=True):
                session = self._owner(best.transcript) if len(results) < self._limit else None
                if session and (evidence := self._examine(best, wanted)).hits:
                    results.setdefault(_key(session), Ranked(session, evidence))
            if len(page) < _RELATED_PASSAGES:
                break
        return list(results.values())

    def is_full(self, ranked: list[Ranked]) -> bool:
        return len(ranked) >= self._limit

    def with_titled(
        self, ranked: list[Ranked], wanted: SearchTerms, titled: Iterable[Session]
    ) -> list[Ranked]:
        """Fills the room that is left with sessions whose title holds every pattern."""
        results, every = {_key(one.session): one for one in ranked}, set(wanted.patterns)
        for session in titled:
            if all(pattern.regex.search(folded(nfc(session.title))) for pattern in every):
                hit = Hit("user", session.started, session.title, session.transcript, 0)
                results.setdefault(
                    _key(session), Ranked(session, Evidence([hit], every, every, every))
                )
        return list(results.values())[: self._limit]

    def _candidates(self, query: Query, done: set[int]) -> Iterator[_Candidate]:
        """The best first, leaving out the transcripts that join `done` meanwhile."""
        given: set[tuple[int, int]] = set()
        size = 3 * self._limit + 10
        while True:
            page = self._page(query, done, size)
            for candidate in page:
                place = candidate.transcript, candidate.start
                if candidate.transcript not in done and place not in given:
                    given.add(place)
                    yield candidate
            if len(page) < size:
                return
            size *= 2

    def _page(self, query: Query, without: set[int], size: int) -> list[_Candidate]:
        if without:
            query = query.and_must_not_match(Query.term_set_query(SCHEMA, "transcript", [*without]))
        # The weight is the logarithm of the time: a year moves a score by less than 0.1%.
        hits = self._searcher.search(query, size, count=False, weight_by_field="time").hits
        addresses = [address for _, address in hits]
        columns = [
            self._column(name, addresses) for name in ("transcript", "start", "stop", "time")
        ]
        rows = zip([score for score, _ in hits], *columns, addresses, strict=True)
        return sorted(map(_Candidate._make, rows), key=lambda one: (-one.score, -one.time))

    def _confirm(self, candidate: _Candidate, wanted: SearchTerms) -> Ranked | None:
        if (session := self._owner(candidate.transcript)) is None:
            return None
        evidence = self._examine(candidate, wanted)
        if len(evidence.found) < len(wanted.patterns):
            return None
        return Ranked(session, evidence, len(evidence.literals) == len(wanted.literals))

    def _examine(self, candidate: _Candidate, wanted: SearchTerms) -> Evidence:
        positions = (self._column(name, [candidate.address])[0] for name in NEIGHBOURS)
        neighbours = (position for position in positions if position != NOWHERE)
        own = range(candidate.start, candidate.stop)
        return examine(self._archive, wanted, candidate.transcript, own, neighbours)

    def _column(self, name: str, addresses: list[DocAddress]) -> list[int]:
        return cast(list[int], self._searcher.fast_field_values(name, addresses))

    def _owner(self, transcript: int) -> Session | None:
        if transcript not in self._owners:
            self._owners[transcript] = self._archive.owner(transcript)
        return self._owners[transcript]


def _key(session: Session) -> tuple[str, str]:
    return session.agent, session.id


def _combined_score(passages: list[_Candidate]) -> float:
    shares = zip((1, *_RUNNER_UP_SHARES), passages, strict=False)
    return sum(share * passage.score for share, passage in shares)
