"""A pattern is one thing to look for: as a query on the index, and as a regular expression."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import groupby

from tantivy import Occur, Query

from cockpit.history.index.schema import ANALYZER, SCHEMA
from cockpit.text.words import folded, has_cjk, nfc, split_cjk, whole_words

Span = tuple[int, int]
_IN_WORD = "[a-z0-9à-öø-ÿ]"  # not CJK, which may stand right beside a word
_WORD_END = f"(?!{_IN_WORD})"


class Pattern:
    def __init__(self, query: Callable[[str], Query], source: str, weight: int) -> None:
        self.query = query  # of one field
        self.source = source  # of a regular expression over folded text
        self.weight = weight  # the heaviest pattern decides where a snippet is cut

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.source)


def tokens_of(text: str) -> list[str]:
    return ANALYZER.analyze(split_cjk(text))


def exact_pattern(text: str) -> Pattern | None:
    """The words of `text` in a row, whatever marks stand between. None if it has no word."""
    tokens, pieces = tokens_of(text), whole_words(text)
    if not tokens or not pieces:
        return None
    source = word_start(pieces[0]) + "".join(rf"[\W_]*+{re.escape(x)}" for x in pieces[1:])
    if not has_cjk(pieces[-1]):
        source += _WORD_END
    return Pattern(lambda field: in_a_row(field, tokens), source, len(text))


def unfinished_pattern(text: str) -> Pattern | None:
    """The same while the last word is still being typed. None for fewer than two words."""
    tokens, whole = tokens_of(text), exact_pattern(text)
    if len(tokens) < 2 or whole is None or has_cjk(text):
        return None
    return Pattern(
        lambda field: Query.phrase_prefix_query(SCHEMA, field, list(tokens)),
        whole.source.removesuffix(_WORD_END),
        len(text),
    )


def word_start(word: str) -> str:
    """The look-behind comes last, because a pattern that starts with text is found far faster."""
    escaped = re.escape(word)
    return escaped if has_cjk(word) else f"{escaped}(?<!{_IN_WORD}{escaped})"


def whole_word(word: str) -> str:
    return word_start(word) + ("" if has_cjk(word) else _WORD_END)


def in_a_row(field: str, tokens: list[str]) -> Query:
    """The window has no positions, so there the text has the last word on the order."""
    parts = []
    for is_lone, group in groupby(tokens, lambda token: len(token) == 1 and has_cjk(token)):
        run = list(group)
        if is_lone:  # one character may be either half of a pair
            parts += [Query.regex_query(SCHEMA, field, f".?{token}.?") for token in run]
        elif len(run) == 1 or field == "window":
            parts += [term(field, token) for token in run]
        else:
            parts.append(Query.phrase_query(SCHEMA, field, list(run)))
    return all_of(parts)


def term(field: str, token: str) -> Query:
    return Query.term_query(SCHEMA, field, token, "freq")


def all_of(queries: Iterable[Query]) -> Query:
    return _joined(Occur.Must, list(queries))


def any_of(queries: Iterable[Query]) -> Query:
    """Scores add up."""
    return _joined(Occur.Should, list(queries))


def best_of(queries: Iterable[Query]) -> Query:
    """The best score counts."""
    choices = list(queries)
    return choices[0] if len(choices) == 1 else Query.disjunction_max_query(choices)


def unscored(query: Query) -> Query:
    return Query.const_score_query(query, 0)


def highlights(patterns: Iterable[Pattern], text: str) -> list[Span]:
    """Where the patterns are in composed `text`, in order and without overlap."""
    low = folded(nfc(text))
    spans: list[Span] = []
    for start, end in sorted(m.span() for pattern in patterns for m in pattern.regex.finditer(low)):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        elif start < end:
            spans.append((start, end))
    return spans


def _joined(occur: Occur, queries: list[Query]) -> Query:
    return queries[0] if len(queries) == 1 else Query.boolean_query([(occur, q) for q in queries])
