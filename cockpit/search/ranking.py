"""Turns the index's passages into one result per session.

A session ranks by its three best passages and its title. So the one that was about a thing leads
those that mention it, and a marathon gains little from its size.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial
from typing import cast

import tantivy
from msgspec import Struct
from tantivy import Query

from cockpit.history.archive import Archive, Session
from cockpit.history.index.passages import NOWHERE
from cockpit.history.index.schema import NEIGHBOURS, SCHEMA
from cockpit.history.reader import Pages
from cockpit.search.evidence import Evidence, SearchTerms, examine
from cockpit.search.results import Hit, Match
from cockpit.text.words import folded, identifier_parts, nfc, stems

_PAGE = 200  # passages
_PASSAGE_SHARES = (1, 0.4, 0.2)
_TITLE_GAIN = 0.75  # for a title that has all the words
_INTERNAL_SHARE = 0.01
_MOST_CHANCES_OF_A_SENTENCE = 5
_TRANSCRIPTS_KEPT = 32  # unpacked: their passages share chunks and neighbours
_EXTRA_PASSAGES_PER_TIER = 150  # read in search of a match as typed


class _Candidate(Struct, gc=False):
    score: float
    time: int
    transcript: int
    start: int
    stop: int
    neighbours: tuple[int, ...]


class Ranked(Struct):
    session: Session
    evidence: Evidence
    match: Match
    is_literal: bool = True  # it has the marks too, as they were typed
    is_chance: bool = False  # its words are far apart, pasted or a machine's

    @property
    def key(self) -> tuple[str, str]:
        return self.session.agent, self.session.id


class Ranker:
    """For one search, whose words are `text`."""

    def __init__(self, archive: Archive, searcher: tantivy.Searcher, text: str, limit: int) -> None:
        self._archive = archive
        self._searcher = searcher
        self._topic = [*map(_as_in_a_title, stems(" ".join(identifier_parts(text))))]
        self.limit = limit
        self._pages = lru_cache(_TRANSCRIPTS_KEPT)(partial(Pages, archive))
        self._owner = cache(archive.owner)
        self._weights: dict[int, float] = {}  # by transcript, as is the next
        self._internal: set[int] = set()

    def by_tiers(self, tiers: list[Query], wanted: SearchTerms, match: Match) -> list[Ranked]:
        """Sessions that hold every pattern. Those that hold the text as typed come first."""
        best: dict[tuple[str, str], Ranked] = {}
        others: dict[tuple[str, str], Ranked] = {}
        settled: set[int] = set()
        most_tries = 4 * self.limit + _EXTRA_PASSAGES_PER_TIER
        read: set[tuple[int, int]] = set()
        for tier in tiers:
            candidates = (x for passages in self._by_transcript(tier, settled) for x in passages)
            for tries, candidate in enumerate(x for x in candidates if x.transcript not in settled):
                place = candidate.transcript, candidate.start
                ranked = None if place in read else self._examine(candidate, wanted, match)
                read.add(place)
                if ranked and len(ranked.evidence.found) == len(wanted.patterns):
                    if ranked.is_literal and candidate.transcript not in self._internal:
                        best.setdefault(ranked.key, ranked)
                        settled.add(candidate.transcript)
                    else:
                        others.setdefault(ranked.key, ranked)
                if len(best) >= self.limit:
                    return list(best.values())
                chances = sum(one.is_chance for one in best.values()) if wanted.is_sentence else 0
                if chances >= _MOST_CHANCES_OF_A_SENTENCE or tries > most_tries:
                    break
        rest = [ranked for key, ranked in others.items() if key not in best]
        return [*best.values(), *rest][: self.limit]

    def by_score(self, query: Query, wanted: SearchTerms, known: list[Ranked]) -> Iterator[Ranked]:
        """Sessions that hold some of the patterns, the best first, less the sure ones `known`."""
        sure = [one for one in known if not one.is_chance]
        given = {one.key for one in sure}
        by_chance = {one.evidence.hits[0].transcript: one for one in known if one.is_chance}
        for best, *_ in self._by_transcript(query, {one.session.transcript for one in sure}):
            ranked = by_chance.get(best.transcript) or self._examine(best, wanted, "related")
            if ranked and ranked.key not in given:
                given.add(ranked.key)
                yield ranked

    def finds(self, query: Query) -> bool:
        """Whether anything matches. Any order but by score spares the scoring."""
        return bool(self._searcher.search(query, 1, count=False, order_by_field="time").hits)

    def with_titled(
        self, ranked: list[Ranked], wanted: SearchTerms, titled: Iterable[Session]
    ) -> list[Ranked]:
        """Fills the room that is left with sessions whose title holds every pattern."""
        results = {one.key: one for one in ranked}
        for session in titled:
            if all(x.is_in(folded(nfc(session.title))) for x in wanted.patterns):
                hit = Hit("user", session.started, session.title, session.transcript, 0)
                one = Ranked(session, Evidence([hit]), "exact", is_chance=session.internal)
                results.setdefault(one.key, one)
        return list(results.values())[: self.limit]

    def _by_transcript(self, query: Query, without: set[int]) -> Iterator[list[_Candidate]]:
        """Each transcript's best passages, the best transcript first."""
        seen = set(without)
        while True:
            grouped: dict[int, list[_Candidate]] = {}
            for candidate in (page := self._page(query, seen)):
                passages = grouped.setdefault(candidate.transcript, [])
                if len(passages) < len(_PASSAGE_SHARES):
                    passages.append(candidate)
            seen.update(grouped)
            if unweighed := grouped.keys() - self._weights.keys():
                self._weigh(unweighed)
            yield from sorted(grouped.values(), key=self._score, reverse=True)
            if len(page) < _PAGE:
                return

    def _score(self, passages: list[_Candidate]) -> float:
        shares = zip(_PASSAGE_SHARES, passages, strict=False)
        weight = self._weights.get(passages[0].transcript, 1)
        return weight * sum(share * passage.score for share, passage in shares)

    def _weigh(self, transcripts: set[int]) -> None:
        for number, title, is_internal in self._archive.rows(
            """SELECT number, title, internal FROM transcripts
            WHERE number IN (SELECT value FROM json_each(?))""",
            str([*transcripts]),
        ):
            title = f" {title.lower()}"
            found = sum(word in title for word in self._topic)
            named = found / max(1, len(self._topic))
            self._weights[number] = _INTERNAL_SHARE if is_internal else 1 + _TITLE_GAIN * named
            if is_internal:
                self._internal.add(number)

    def _page(self, query: Query, without: set[int]) -> list[_Candidate]:
        if without:  # a term set takes longer to build than most searches to run
            others = (Query.term_query(SCHEMA, "transcript", number) for number in without)
            query = query.and_must_not_match(*others)
        # The weight is the logarithm of the time: a year moves a score by less than 0.1%.
        hits = self._searcher.search(query, _PAGE, count=False, weight_by_field="time").hits
        if not hits:
            return []
        scores, addresses = zip(*hits, strict=True)

        def columns(*names: str) -> list[list[int]]:
            read = self._searcher.fast_field_values
            return [cast(list[int], read(name, [*addresses])) for name in names]

        around = zip(*columns(*NEIGHBOURS), strict=True)
        page = map(_Candidate, scores, *columns("time", "transcript", "start", "stop"), around)
        return sorted(page, key=lambda one: (one.score, one.time), reverse=True)

    def _examine(self, candidate: _Candidate, wanted: SearchTerms, match: Match) -> Ranked | None:
        if (session := self._owner(number := candidate.transcript)) is None:
            return None
        own = range(candidate.start, candidate.stop)
        neighbours = (position for position in candidate.neighbours if position != NOWHERE)
        seen = examine(number, self._pages(number), wanted, own, neighbours)
        is_literal = len(seen.literals) == len(wanted.literals)
        is_chance = seen.together != seen.found or number in self._internal
        return Ranked(session, seen, match, is_literal, is_chance) if seen.hits else None


def _as_in_a_title(stem: str) -> str:
    """Retry lacks the i of retri, and a stem as short as id must start a word."""
    return stem.removesuffix("i") if len(stem) > 3 or not stem.isascii() else f" {stem}"
