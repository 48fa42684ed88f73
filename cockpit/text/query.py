"""The query language of history and notes: words, "phrases", -exclusions and name:value filters.

Nothing in it is a syntax error: what is not an operator is text.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection

from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.text.display import without_surrogates
from cockpit.text.words import nfc

LENGTH_LIMIT = 20_000
_PIECE = r"""(?P<name>-?(?i:%s)):(?:"(?P<spaced>[^"]+)"|(?P<value>(?!//)[^\s"]+))(?=\s|$)
    | (?P<minus>-)?["“](?P<phrase>[^"“”]*)(?:["”]|$)
    | \S+"""
_SENTENCE_MARKS = ".,;:!?\"'`()[]{}“”。、"


class Term(Struct, frozen=True):
    text: str
    quoted: bool = False

    @property
    def literal(self) -> str:
        """Its lower-case text, if it has marks that the index leaves out, as `--force` has."""
        core = self.text.lower().rstrip(_SENTENCE_MARKS).lstrip(_SENTENCE_MARKS[1:])
        return "" if "".join(core.split()).isalnum() else core


class Query(Struct, frozen=True):
    terms: tuple[Term, ...]
    excluded: tuple[Term, ...]
    as_typed: tuple[Term, ...]  # with each `-word` as text, as in `rm -rf build`
    filters: tuple[tuple[str, str], ...]  # names and values

    @property
    def text(self) -> str:
        """What is looked for, without the operators."""
        return " ".join(term.text for term in self.terms)


def parse_query(text: str, names: Collection[str], is_filter: Callable[[str, str], bool]) -> Query:
    """Reads a query whose filters have the given `names`.

    A name keeps a minus before it. A name and value that `is_filter` turns down is text, as
    `role:admin` is in a pasted line.
    """
    if len(text) > LENGTH_LIMIT:
        raise CockpitError(f"the query has {len(text):,} characters; the limit is {LENGTH_LIMIT:,}")
    terms, excluded, as_typed, filters = [], [], [], []
    text = nfc(without_surrogates(text))
    for piece in re.finditer(_PIECE % "|".join(names), text, re.VERBOSE):
        if piece["name"]:
            name, value = piece["name"].lower(), piece["spaced"] or piece["value"]
            if is_filter(name, value):
                filters.append((name, value))
                continue
        quoted = piece["phrase"] is not None
        term = Term(piece["phrase"] if quoted else piece[0], quoted)
        if quoted and piece["minus"]:
            excluded.append(term)
            as_typed.append(Term(piece[0]))
        elif not quoted and _is_exclusion(term.text):
            excluded.append(Term(term.text[1:]))
            as_typed.append(term)
        else:
            terms.append(term)
            as_typed.append(term)
    if not terms:
        terms, excluded = as_typed, []
    return Query(tuple(terms), tuple(excluded), tuple(as_typed), tuple(filters))


def _is_exclusion(word: str) -> bool:
    """Not --flag, nor -x or -1."""
    is_short_flag = len(word) == 2 and word.isascii()
    return word.startswith("-") and word[1:2].isalpha() and not is_short_flag
