"""The index queries for a search, as tiers: all of one tier's matches outrank the next one's."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from tantivy import FieldType, Occur, Query

from cockpit.history.index.schema import SCHEMA, TEXT_FIELDS
from cockpit.history.index.writing import FLAG
from cockpit.search.evidence import SearchTerms
from cockpit.search.filters import Filters
from cockpit.search.patterns import Pattern, all_of, any_of, best_of, unscored

_WEIGHTS = {"speech": 3, "window": 1, "edit": 1.5, "input": 1.5, "output": 1, "pasted": 0.3}
_RELATED_WEIGHTS = {
    "speech": 0.7, "window": 1, "edit": 0.4, "input": 0.3, "output": 0.15, "pasted": 0.05
}  # fmt: skip
_PAIR_WEIGHT, _PAIR_GAP = 0.3, 3  # for two of a question's words that were said together
_MONTH_SCORE = 5.0  # about that of one rare word
_WORDS_OF_A_QUOTATION = 3  # fewer are in a row in some output by chance
_TOOL_FIELDS = ("edit", "input", "output")
_FIELDS_OF_ROLE = {
    "user": ("speech", "pasted"),
    "assistant": ("speech",),
    "thinking": ("speech",),
    "tool_input": ("edit", "input"),
    "tool_output": ("output",),
}


class Planner:
    def __init__(
        self, filters: Filters, transcripts: list[int] | None, excluded: Sequence[Pattern] = ()
    ) -> None:
        self._filters = filters
        self._transcripts = transcripts
        self._excluded = excluded
        chosen = {field for role in filters.roles for field in _FIELDS_OF_ROLE[role]}
        self._fields = [field for field in _WEIGHTS if field in chosen or not chosen]
        self._in_field = cache(self._query_in_field)  # the tiers share them

    def exact(self, wanted: SearchTerms) -> list[Query]:
        """A flag as typed, then the words in a row, then apart; and what was pasted last."""
        anywhere = self._every(wanted.patterns, *_WEIGHTS)
        if wanted.phrase and wanted.is_sentence:  # any sentence's words are somewhere in a paste
            apart = self._every(wanted.patterns, "speech", "window", *_TOOL_FIELDS)
            anywhere = any_of(filter(None, (apart, self._every([wanted.phrase], "pasted"))))
        tiers: list[Query | None] = []
        flags = [flag for literal in wanted.literals for flag in FLAG.findall(literal)]
        if flags and anywhere:
            as_typed = (Query.term_query(SCHEMA, "flags", flag, "basic") for flag in flags)
            tiers.append(all_of([anywhere, *as_typed]))
        # To have written a thing counts like having spoken of it.
        whole = [wanted.phrase] if wanted.phrase else wanted.patterns
        tiers.append(self._every(whole, "speech", "edit"))
        if not 1 < len(wanted.patterns) < _WORDS_OF_A_QUOTATION:
            tiers.append(self._every(whole, *_TOOL_FIELDS))
        if len(wanted.patterns) > 1:
            for fields in ((), ("window",), ("window", *_TOOL_FIELDS)):
                tiers.append(self._every(wanted.patterns, "speech", *fields))
        return [self._narrowed(tier) for tier in (*tiers, anywhere) if tier]

    def near(self, wanted: SearchTerms) -> list[Query]:
        """The words in a row, then apart in speech, then a few words anywhere."""
        tiers = [wanted.phrase and self._every([wanted.phrase], "speech", *_TOOL_FIELDS)]
        tiers.append(self._every(wanted.patterns, "speech"))
        if not wanted.is_sentence:
            tiers.append(self._every(wanted.patterns, *_WEIGHTS))
        return [self._narrowed(tier) for tier in tiers if tier]

    def related(self, patterns: dict[str, Pattern], month: tuple[float, float] | None) -> Query:
        """Any of the words. A month that the question names counts like one more."""
        fields = [field for field in self._fields if field != "window" or not self._excluded]
        query = any_of(
            Query.boost_query(self._in_field(pattern, field), _RELATED_WEIGHTS[field])
            for pattern in patterns.values()
            for field in fields
        )
        pairs = (Query.phrase_query(SCHEMA, "speech", [*x], _PAIR_GAP) for x in pairwise(patterns))
        gains = [Query.boost_query(pair, _PAIR_WEIGHT) for pair in pairs]
        if month:
            gains.append(Query.const_score_query(_between(*month), _MONTH_SCORE))
        clauses = [(Occur.Must, query), *((Occur.Should, gain) for gain in gains)]
        return self._narrowed(Query.boolean_query(clauses))

    def _every(self, patterns: Sequence[Pattern], *wanted: str) -> Query | None:
        fields = [field for field in wanted if field in self._fields]
        if not fields:
            return None
        return all_of(
            best_of(Query.boost_query(self._in_field(pattern, x), _WEIGHTS[x]) for x in fields)
            for pattern in patterns
        )

    def _query_in_field(self, pattern: Pattern, field: str) -> Query:
        query = pattern.query(field)
        if field == "speech" and self._filters.roles:
            roles = Query.term_set_query(SCHEMA, "role", self._filters.roles)
            return all_of([query, unscored(roles)])
        if field == "window" and self._excluded:
            return query.and_must_not_match(*(word.query(field) for word in self._excluded))
        return query

    def _narrowed(self, query: Query) -> Query:
        """Filters apply before any limit does."""
        since, until = self._filters.since, self._filters.until
        conditions = []
        if self._transcripts is not None:
            conditions.append(Query.term_set_query(SCHEMA, "transcript", self._transcripts))
        if since is not None or until is not None:
            conditions.append(_between(since, until))
        query = all_of([query, *map(unscored, conditions)])
        unwanted = [word.query(x) for word in self._excluded for x in TEXT_FIELDS]
        return query.and_must_not_match(*unwanted) if unwanted else query


def _between(since: float | None, until: float | None) -> Query:
    first, last = int(since or 0), 2**40 if until is None else int(until) - 1
    return Query.range_query(SCHEMA, "time", FieldType.Integer, first, last)
