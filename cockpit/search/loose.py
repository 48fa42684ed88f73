"""Needles for when nothing matches exactly: word forms, parts of words and near spellings."""

from __future__ import annotations

import re
from enum import IntEnum
from functools import cache

import tantivy
from tantivy import Query

from cockpit.history.index.schema import SCHEMA
from cockpit.search.needles import (
    Needle,
    all_of,
    best_of,
    exact_needle,
    pieces_of,
    term,
    whole_word,
    word_start,
)
from cockpit.search.query import Term
from cockpit.text.words import STOP_WORDS, has_cjk, identifier_parts, korean_stem, words

_MOST_FORMS = 8
_HIRAGANA_ENDING = re.compile("(?<=[^ぁ-ゖ]{2})[ぁ-ゖ]+$")


class Reach(IntEnum):
    """Each takes in those before it, and costs more."""

    FORMS = 1
    PARTS = 2  # of words that are letters up to that point, which skips the many hashes
    SPELLINGS = 3
    ANY_PART = 4


class Loosener:
    def __init__(self, searcher: tantivy.Searcher) -> None:
        self._searcher = searcher
        self._forms: dict[str, list[str]] = {}

    def near(self, typed: Term, reach: Reach) -> Needle | None:
        """A quoted phrase stays as it is."""
        exact = exact_needle(typed.text)
        if exact is None or typed.quoted:
            return exact
        pieces = _without_particles(pieces_of(typed.text))
        loose = [self._piece(piece, reach) for piece in pieces]
        # resolve_encoded_path and resolveEncodedPath stand for one another.
        respelt = {" ".join(identifier_parts(typed.text)), "".join(pieces)} - {" ".join(pieces)}
        whole = [exact, *filter(None, map(exact_needle, () if has_cjk(typed.text) else respelt))]
        misspelt = [(x, slips) for x in pieces if (slips := _slips(x, reach))]

        def query(field: str) -> Query:
            by_pieces = all_of(needle.query(field) for needle in loose)
            return best_of([*(needle.query(field) for needle in whole), by_pieces])

        telling = max(loose, key=lambda needle: needle.weight)
        pattern = "|".join(dict.fromkeys(needle.pattern for needle in (*whole, telling)))
        return Needle(query, pattern, exact.weight, misspelt)

    def related(self, text: str, limit: int) -> list[Needle]:
        """One needle for each word that tells something, in any of its forms."""
        stems = _without_particles(pieces_of(text))
        tokens = list(dict.fromkeys(token for stem in stems for token in words(stem)))
        telling = [token for token in tokens if token not in STOP_WORDS] or tokens
        # A pasted error says most at its end.
        return [self._piece(token, Reach.FORMS) for token in telling[-limit:]]

    def _piece(self, piece: str, reach: Reach) -> Needle:
        if has_cjk(piece):
            needle = exact_needle(piece)
            assert needle
            return needle
        forms, slips = self._forms_of(piece), _slips(piece, reach)
        part, patterns = "", [whole_word(form) for form in forms]
        if reach >= Reach.PARTS and len(piece) >= 3:
            part = f"{'.' if reach == Reach.ANY_PART else '[a-z]'}*{piece}.*"
            patterns.append(re.escape(piece))
        elif reach >= Reach.PARTS and len(piece) == 2:
            part = f"{piece}.*"
            patterns.append(word_start(piece))

        def query(field: str) -> Query:
            choices = [term(field, form) for form in forms]
            if part and field != "window":
                choices.append(Query.regex_query(SCHEMA, field, part))
            for distance in range(1, slips + 1) if field != "window" else ():
                spelt = Query.fuzzy_term_query(SCHEMA, field, piece, distance)
                choices.append(Query.const_score_query(spelt, 0.5 / distance**2))
            return best_of(choices)

        return Needle(query, "|".join(patterns), len(piece))

    def _forms_of(self, word: str) -> list[str]:
        """The word, and the commonest words in the index that share its English stem."""
        if word not in self._forms:
            forms = [word]
            if word.isascii() and word.isalpha() and len(word) >= 3 and word not in STOP_WORDS:
                stem = _stem(word)
                prefix = stem[:-1] if len(stem) > 3 and stem[-1] in "eiy" else stem
                for field in ("speech", "output"):
                    known = self._searcher.terms_with_prefix(field, prefix, limit=200)
                    forms += [other for other, _ in known if _stem(other) == stem]
            self._forms[word] = list(dict.fromkeys(forms))[:_MOST_FORMS]
        return self._forms[word]


def _slips(piece: str, reach: Reach) -> int:
    if reach != Reach.SPELLINGS or has_cjk(piece) or piece.isdigit():
        return 0
    return 2 if len(piece) >= 9 else 1 if len(piece) >= 4 else 0


def _without_particles(pieces: list[str]) -> list[str]:
    """`pgbouncer가` gives pgbouncer, and `타임아웃으로` gives 타임아웃."""
    stems = []
    for piece in pieces:
        if not has_cjk(piece):
            stems.append(piece)
        elif not (stems and korean_stem(f"가가{piece}") == "가가"):  # a particle by itself
            stems.append(_HIRAGANA_ENDING.sub("", korean_stem(piece)))
    return stems


def _stem(word: str) -> str:
    return "".join(_stemmer().analyze(word))


@cache
def _stemmer() -> tantivy.TextAnalyzer:
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.raw())
    return builder.filter(tantivy.Filter.stemmer("english")).build()
