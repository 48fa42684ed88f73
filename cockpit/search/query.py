"""A query of the history: the shared language, with its filters read."""

from __future__ import annotations

from collections.abc import Collection

from msgspec import Struct

from cockpit.search.filters import NAMES, Filters
from cockpit.text import query as language
from cockpit.text.query import Term


class Query(Struct, frozen=True):
    terms: tuple[Term, ...]
    excluded: tuple[Term, ...]
    as_typed: tuple[Term, ...]
    filters: Filters
    text: str  # what is looked for, without the operators


def parse_query(text: str, filters: Filters, now: float, names: Collection[str] = NAMES) -> Query:
    def narrows(name: str, value: str) -> bool:
        nonlocal filters
        try:
            filters = filters.narrowed(name, value, now)
        except ValueError:
            return False
        return True

    query = language.parse_query(text, names, narrows)
    return Query(query.terms, query.excluded, query.as_typed, filters, query.text)
