"""Answers a query: exactly if it can, else nearly, and then with what is most related."""

from __future__ import annotations

import time
from collections.abc import Sequence
from functools import partial
from itertools import islice, pairwise
from pathlib import Path

import tantivy

from cockpit.history.archive import Archive
from cockpit.history.index.schema import (
    current_folder,
    open_index,
    refuse_newer_index,
    watching_for_damage,
)
from cockpit.history.index.vocabulary import WORDS_FILE, Vocabulary
from cockpit.parsers.base import file_stamp
from cockpit.search.dates import mentioned_month
from cockpit.search.evidence import MOST_KEYWORDS, SearchTerms
from cockpit.search.filters import NAMES, Filters, Query, parse_query
from cockpit.search.loose import Loosener, Reach
from cockpit.search.patterns import Pattern, exact_pattern, highlights, unfinished_pattern
from cockpit.search.plans import Planner
from cockpit.search.ranking import Ranked, Ranker
from cockpit.search.results import Answer, Found, Match
from cockpit.text.query import Term
from cockpit.text.words import whole_words
from cockpit.workspace import Workspace

_NO_FILTERS = Filters()
_MOST_TERMS_WITH_FORMS = 12
_MOST_RELATED_WORDS = 32
_RELATED_AFTER_SURE = 5
_MOST_RESULTS = 100_000


class Searcher:
    """Searches the index. It sees each commit of any process, and never waits for one.

    Raises DamagedError on a damaged index or archive, which the next catch-up mends.
    """

    def __init__(self, workspace: Workspace, archive: Archive | None = None) -> None:
        self.workspace = workspace
        self.archive = archive or Archive(workspace.paths)
        self._opened: tuple[tantivy.Searcher, Vocabulary] | None = None
        self._version: object = None

    def search(self, text: str, filters: Filters = _NO_FILTERS, limit: int = 20) -> Answer:
        query = parse_query(text, filters, time.time())
        with self.archive.held_open():
            answer = self._answer(query, limit)
            if not answer.results and query.filters != filters:
                # The host:localhost of a pasted error is text, if history holds it.
                plain = parse_query(text, filters, time.time(), set(NAMES) - {"branch", "host"})
                is_text = plain != query and plain.excluded == query.excluded
                if is_text and (pasted := self._answer(plain, limit)).match == "exact":
                    return pasted
        return answer

    def _answer(self, query: Query, limit: int) -> Answer:
        transcripts = query.filters.transcripts(self.archive, self.workspace.cwd)
        if transcripts == []:
            return Answer("none", [], is_listing=not query.terms, is_filtered_out=True)
        if not query.terms:
            return self._latest(query.filters, transcripts, limit)
        folder = current_folder(self.archive)
        if folder is None:
            refuse_newer_index(self.archive)
            return Answer("none", [])
        with watching_for_damage(folder):
            searcher, vocabulary = self._snapshot(folder)
            ranker = Ranker(self.archive, searcher, query.text, min(limit, _MOST_RESULTS))
            return _Search(
                query, self.archive, transcripts, ranker, Loosener(searcher, vocabulary)
            ).answer()

    def _snapshot(self, folder: Path) -> tuple[tantivy.Searcher, Vocabulary]:
        version = folder, *(file_stamp(folder / name) for name in ("meta.json", WORDS_FILE))
        if self._opened is None or version != self._version:
            self._opened = open_index(folder).searcher(), Vocabulary(folder)
            self._version = version
        return self._opened

    def _latest(self, filters: Filters, transcripts: list[int] | None, limit: int) -> Answer:
        sessions = self.archive.latest(transcripts, filters.since, filters.until, limit)
        match: Match = "exact" if sessions else "none"
        return Answer(match, [Found(session) for session in sessions], is_listing=True)


class _Search:
    def __init__(
        self,
        query: Query,
        archive: Archive,
        transcripts: list[int] | None,
        ranker: Ranker,
        loosener: Loosener,
    ) -> None:
        self._query = query
        self._archive = archive
        self._transcripts = transcripts
        self._ranker = ranker
        self._loosener = loosener
        excluded = [pattern for term in query.excluded if (pattern := exact_pattern(term.text))]
        self._planner = Planner(query.filters, transcripts, excluded)

    def answer(self) -> Answer:
        wanted = self._exactly(self._query.terms)
        if not wanted.patterns:
            return Answer("none", [])
        if self._query.excluded and (pasted := self._as_pasted()):
            return pasted
        tiers = self._planner.exact(wanted)
        if wanted.is_sentence and not self._ranker.finds(tiers[-1]):  # which takes in the others
            tiers = []
        ranked = self._ranker.by_tiers(tiers, wanted, "exact")
        if len(wanted.patterns) == 1:  # said or written, where a passage also printed it
            ranked.sort(key=lambda x: (not x.is_literal, x.evidence.hits[0].role == "tool_output"))
        ranked = self._with_titled(ranked, wanted)
        if not ranked:
            wanted, ranked = self._near()
        ranked.sort(key=lambda one: one.is_chance)
        # Who asks for one name, or quotes a phrase, wants that and nothing like it.
        is_specific = len(wanted.patterns) == 1 or any(term.quoted for term in self._query.terms)
        is_full = len(ranked) >= self._ranker.limit and not ranked[-1].is_chance
        if ranked and (is_specific or is_full):
            return _answer(ranked, wanted.patterns)
        return self._with_related(ranked, wanted)

    def _with_titled(self, ranked: list[Ranked], wanted: SearchTerms) -> list[Ranked]:
        """A session's name is in none of its turns, and counts after them."""
        filters = self._query.filters
        if filters.roles or self._query.excluded or len(ranked) >= self._ranker.limit:
            return ranked
        word = max((x for term in self._query.terms for x in whole_words(term.text)), key=len)
        titled = self._archive.latest(self._transcripts, filters.since, filters.until, titled=word)
        return self._ranker.with_titled(ranked, wanted, titled)

    def _exactly(self, terms: Sequence[Term]) -> SearchTerms:
        texts = dict.fromkeys(term.text for term in terms)
        patterns = [pattern for text in texts if (pattern := exact_pattern(text))]
        phrase = exact_pattern(" ".join(term.text for term in terms)) if len(patterns) > 1 else None
        literals = list(dict.fromkeys(term.literal for term in terms if term.literal))
        return SearchTerms(patterns, phrase, literals, self._query.filters.roles)

    def _as_pasted(self) -> Answer | None:
        """`rm -rf build` is a command, not an exclusion, if history holds it just so."""
        line = " ".join(term.text for term in self._query.as_typed)
        wanted = self._exactly([Term(line, quoted=True)])
        tiers = Planner(self._query.filters, self._transcripts).exact(wanted)
        ranked = [one for one in self._ranker.by_tiers(tiers, wanted, "exact") if one.is_literal]
        return _answer(ranked, wanted.patterns) if ranked else None

    def _near(self) -> tuple[SearchTerms, list[Ranked]]:
        terms = self._query.terms
        reaches = [Reach.PARTS, Reach.SPELLINGS]
        if len(terms) > MOST_KEYWORDS:  # a sentence's words are meant whole
            reaches = [Reach.FORMS] if len(terms) <= _MOST_TERMS_WITH_FORMS else []
        begun = unfinished_pattern(self._query.text)
        for reach in reaches if not all(term.quoted for term in terms) else ():
            patterns = [pattern for term in terms if (pattern := self._loosener.near(term, reach))]
            wanted = SearchTerms(patterns, begun, roles=self._query.filters.roles)
            if ranked := self._ranker.by_tiers(self._planner.near(wanted), wanted, "near"):
                return wanted, ranked
        return SearchTerms([]), []

    def _with_related(self, ranked: list[Ranked], wanted: SearchTerms) -> Answer:
        """Sure matches stay first. Chance ones compete with what was said in some of the words."""
        text, limit = self._query.text, self._ranker.limit
        patterns = self._loosener.related(text, _MOST_RELATED_WORDS)
        if not patterns:
            return _answer(ranked, wanted.patterns)
        loosely = SearchTerms(
            [*patterns.values()], roles=self._query.filters.roles, needs_all=False
        )
        query = self._planner.related(patterns, mentioned_month(text, time.time()))
        sure = [one for one in ranked if not one.is_chance]
        chance = {one.key: one for one in ranked if one.is_chance}
        room = min(limit - len(sure), _RELATED_AFTER_SURE) if sure else limit
        related = list(islice(self._ranker.by_score(query, loosely, ranked), room))
        enough = min(2, len(patterns))
        rivals = [x for x in related if x.key in chance or len(x.evidence.spoken) >= enough]
        merged: dict[tuple[str, str], Ranked] = {}
        for one in (*sure, *(rivals if chance else ()), *chance.values(), *related):
            merged.setdefault(one.key, one)
        results = list(merged.values())[:limit]
        for before, one in pairwise(results):
            if before.match == "related":  # a chance match that was outranked is no more than that
                one.match = "related"
        is_loose = bool(results) and results[-1].match == "related"
        is_strict = bool(results) and results[0].match != "related"
        return _answer(results, [*wanted.patterns] * is_strict + [*loosely.patterns] * is_loose)


def _answer(ranked: list[Ranked], patterns: Sequence[Pattern]) -> Answer:
    results = [Found(one.session, tuple(one.evidence.hits), one.match) for one in ranked]
    return Answer(ranked[0].match if ranked else "none", results, partial(highlights, patterns))
