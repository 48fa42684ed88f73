"""Patterns for when nothing matches exactly: word forms, parts of words and near spellings."""

from __future__ import annotations

import re
from enum import IntEnum

import tantivy
from tantivy import Query

from cockpit.history.index.schema import SCHEMA
from cockpit.history.index.vocabulary import Vocabulary
from cockpit.search.patterns import (
    Form,
    Pattern,
    all_of,
    best_of,
    exact_pattern,
    one_of,
    starting_with,
    term,
)
from cockpit.search.synonyms import ASKING_WORDS, synonyms
from cockpit.text.query import Term
from cockpit.text.words import (
    STOP_WORDS,
    has_cjk,
    identifier_parts,
    is_korean_ending,
    stem,
    whole_words,
    words,
)

_MOST_FORMS, _MOST_SPELLINGS, _MOST_WHOLES = 8, 12, 3000
_SYNONYM_WEIGHT, _ASKING_WEIGHT = 0.8, 0.3
_HIRAGANA_ENDING = "(?<=[^ぁ-ゖ]{2})[ぁ-ゖ]+$"


class Reach(IntEnum):
    """How loosely a word may match. Each takes in those before it, and costs more."""

    FORMS = 1
    PARTS = 2
    SPELLINGS = 3


class Loosener:
    def __init__(self, searcher: tantivy.Searcher, vocabulary: Vocabulary) -> None:
        self._searcher = searcher
        self._vocabulary = vocabulary
        self._forms: dict[str, list[str]] = {}

    def near(self, typed: Term, reach: Reach) -> Pattern | None:
        """A quoted phrase stays as it is."""
        exact = exact_pattern(typed.text)
        if exact is None or typed.quoted:
            return exact
        pieces = _without_particles(whole_words(typed.text))
        loose = [self._piece(piece, reach) for piece in pieces]
        # resolve_encoded_path and resolveEncodedPath stand for one another.
        respelt = {" ".join(identifier_parts(typed.text)), "".join(pieces)} - {" ".join(pieces)}
        whole = [exact, *filter(None, map(exact_pattern, () if has_cjk(typed.text) else respelt))]

        def query(field: str) -> Query:
            by_pieces = all_of(pattern.query(field) for pattern in loose)
            return best_of([*(pattern.query(field) for pattern in whole), by_pieces])

        telling = max(loose, key=lambda pattern: pattern.weight)
        forms = dict.fromkeys(form for pattern in (*whole, telling) for form in pattern.forms)
        return Pattern(query, [*forms], exact.weight)

    def related(self, text: str, limit: int) -> dict[str, Pattern]:
        """Each word that tells something, with a pattern for its forms and synonyms."""
        stems = _without_particles(whole_words(text))
        tokens = list(dict.fromkeys(token for root in stems for token in words(root)))
        telling = [token for token in tokens if token not in STOP_WORDS] or tokens
        # A pasted error says most at its end.
        return {token: self._by_meaning(token) for token in telling[-limit:]}

    def _by_meaning(self, word: str) -> Pattern:
        own = self._piece(word, Reach.FORMS)
        if word in ASKING_WORDS:
            return Pattern(lambda x: Query.boost_query(own.query(x), _ASKING_WEIGHT), own.forms, 1)
        others = [self._piece(other, Reach.FORMS) for other in synonyms(word)]

        def query(field: str) -> Query:
            said = others if field in ("speech", "window") else []
            like = (Query.boost_query(other.query(field), _SYNONYM_WEIGHT) for other in said)
            return best_of([own.query(field), *like])

        return Pattern(query, [form for x in (own, *others) for form in x.forms], own.weight)

    def _piece(self, piece: str, reach: Reach) -> Pattern:
        if has_cjk(piece):
            pattern = exact_pattern(piece)
            assert pattern
            return pattern
        inflected = self._inflected(piece)
        forms = [one_of(inflected)]
        as_start = reach >= Reach.PARTS and len(piece) >= 2
        wholes: list[str] = []
        if as_start and len(piece) >= 3:
            wholes = self._vocabulary.containing(piece, _MOST_WHOLES)
        if as_start:
            forms.append(Form(re.escape(piece), (piece,)) if wholes else starting_with(piece))
        slips = _slips(piece) if reach >= Reach.SPELLINGS else 0
        spellings = self._vocabulary.spelt_like(piece, slips, _MOST_SPELLINGS) if slips else []
        forms += [one_of([word]) for word, _ in spellings]

        def query(field: str) -> Query:
            choices = [term(field, word) for word in inflected]
            if as_start:  # also finds hashes, which the vocabulary leaves out
                choices.append(Query.fuzzy_term_query(SCHEMA, field, piece, 0, prefix=True))
            if wholes:
                choices.append(Query.term_set_query(SCHEMA, field, wholes))
            for word, slipped in spellings:
                choices.append(Query.const_score_query(term(field, word), 1 / (1 + slipped) ** 2))
            return best_of(choices)

        return Pattern(query, forms, len(piece))

    def _inflected(self, word: str) -> list[str]:
        """The word, and the commonest words in the index that share its English stem."""
        if word not in self._forms:
            forms = [word]
            if word.isascii() and word.isalpha() and len(word) >= 3 and word not in STOP_WORDS:
                root = stem(word)
                prefix = root[:-1] if len(root) > 3 and root[-1] in "eiy" else root
                for field in ("speech", "output"):
                    known = self._searcher.terms_with_prefix(field, prefix, limit=200)
                    forms += [other for other, _ in known if stem(other) == root]
            self._forms[word] = list(dict.fromkeys(forms))[:_MOST_FORMS]
        return self._forms[word]


def _slips(word: str) -> int:
    return 0 if word.isdigit() or len(word) < 4 else 1 if len(word) < 9 else 2


def _without_particles(pieces: list[str]) -> list[str]:
    """`pgbouncer가` gives pgbouncer, and `타임아웃으로` gives 타임아웃."""
    stems = []
    for piece in pieces:
        if not has_cjk(piece):
            stems.append(piece)
        elif not (stems and is_korean_ending(piece)):
            stems.append(re.sub(_HIRAGANA_ENDING, "", stem(piece)))
    return stems
