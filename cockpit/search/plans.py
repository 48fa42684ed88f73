"""The index queries for a search, as tiers: all of one tier's matches outrank the next one's."""

from __future__ import annotations

from collections.abc import Sequence

from tantivy import FieldType, Occur, Query

from cockpit.history.index.schema import SCHEMA, TEXT_FIELDS
from cockpit.history.index.writing import FLAG
from cockpit.search.evidence import SPOKEN, SearchTerms
from cockpit.search.filters import Filters
from cockpit.search.patterns import Pattern, all_of, any_of, best_of, unscored

_WEIGHTS = {"speech": 3.0, "window": 1.0, "input": 1.5, "output": 1.0}
_RELATED_WEIGHTS = {"speech": 0.4, "window": 1.0, "input": 0.3, "output": 0.3}
_MONTH_SCORE = 5.0  # about that of one rare word
_FIELD_OF_ROLE = dict.fromkeys(SPOKEN, "speech") | {"tool_input": "input", "tool_output": "output"}


class Planner:
    def __init__(
        self, filters: Filters, transcripts: list[int] | None, excluded: Sequence[Pattern] = ()
    ) -> None:
        self._filters = filters
        self._transcripts = transcripts
        self._excluded = excluded
        chosen = {_FIELD_OF_ROLE[role] for role in filters.roles}
        self._fields = [field for field in _WEIGHTS if field in chosen or not chosen]

    def exact(self, wanted: SearchTerms) -> list[Query]:
        """A flag as typed, then the words in a row, then the words apart; speech first in each."""
        anywhere = self._every(wanted.patterns, *_WEIGHTS)
        tiers: list[Query | None] = []
        flags = [flag for literal in wanted.literals for flag in FLAG.findall(literal)]
        if flags and anywhere:
            as_typed = (Query.term_query(SCHEMA, "flags", flag, "basic") for flag in flags)
            tiers.append(all_of([anywhere, *as_typed]))
        for patterns in ([wanted.phrase] if wanted.phrase else [], wanted.patterns):
            if patterns:
                tiers.append(self._every(patterns, "speech"))
            if len(patterns) > 1:
                tiers += [self._every(patterns, "speech", "window"), anywhere]
            elif patterns:
                tiers.append(self._every(patterns, "input", "output"))
        return [self._narrowed(tier) for tier in tiers if tier]

    def near(self, wanted: SearchTerms) -> list[Query]:
        """The words in a row, then apart in speech, then anywhere."""
        in_a_row = wanted.phrase and self._every([wanted.phrase], *TEXT_FIELDS)
        apart = self._every(wanted.patterns, "speech"), self._every(wanted.patterns, *_WEIGHTS)
        return [self._narrowed(tier) for tier in (in_a_row, *apart) if tier]

    def related(self, patterns: Sequence[Pattern], month: tuple[float, float] | None) -> Query:
        """Any of the words. A month that the question names counts like one more."""
        fields = [field for field in self._fields if field != "window" or not self._excluded]
        query = any_of(
            Query.boost_query(self._in_field(pattern, field), _RELATED_WEIGHTS[field])
            for pattern in patterns
            for field in fields
        )
        if month:
            then = Query.const_score_query(_between(*month), _MONTH_SCORE)
            query = Query.boolean_query([(Occur.Must, query), (Occur.Should, then)])
        return self._narrowed(query)

    def _every(self, patterns: Sequence[Pattern], *wanted: str) -> Query | None:
        fields = [field for field in wanted if field in self._fields]
        if not fields:
            return None
        return all_of(
            best_of(Query.boost_query(self._in_field(pattern, x), _WEIGHTS[x]) for x in fields)
            for pattern in patterns
        )

    def _in_field(self, pattern: Pattern, field: str) -> Query:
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
