"""A pattern is one thing to look for: as a query on the index, and as a regular expression."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby

from msgspec import Struct
from tantivy import Occur, Query

from cockpit.history.index.schema import ANALYZER, SCHEMA
from cockpit.text.words import folded, has_cjk, nfc, split_cjk, whole_words

Span = tuple[int, int]
_IN_WORD = "[a-z0-9à-öø-ÿ]"  # not CJK, which may stand right beside a word
_WORD_END = f"(?!{_IN_WORD})"


class Form(Struct, frozen=True):
    """A regular expression over folded text. Compiling one costs more than looking for `needs`."""

    source: str
    needs: tuple[str, ...]  # what any match holds


class Pattern(Struct, eq=False):
    query: Callable[[str], Query]  # of one field
    forms: Sequence[Form]
    weight: int  # the heaviest pattern decides where a snippet is cut

    def spans(self, text: str, start: int = 0, end: int = sys.maxsize) -> Iterator[Span]:
        """Where it is in folded text, one form after another."""
        for form in self.forms:
            for part in form.needs:
                if text.find(part, start, end) < 0:
                    break
            else:
                yield from map(re.Match.span, re.compile(form.source).finditer(text, start, end))

    def is_in(self, text: str, start: int = 0, end: int = sys.maxsize) -> bool:
        return any(self.spans(text, start, end))


def tokens_of(text: str) -> list[str]:
    return ANALYZER.analyze(split_cjk(text))


def exact_pattern(text: str) -> Pattern | None:
    """The words of `text` in a row, whatever marks stand between. None if it has no word."""
    tokens, pieces = tokens_of(text), whole_words(text)
    if not tokens or not pieces:
        return None
    form = starting_with(*pieces)
    if not has_cjk(pieces[-1]):
        form = Form(form.source + _WORD_END, form.needs)
    return Pattern(lambda field: in_a_row(field, tokens), [form], len(text))


def unfinished_pattern(text: str) -> Pattern | None:
    """The same while the last word is still being typed. None for fewer than two words."""
    tokens, pieces = tokens_of(text), whole_words(text)
    if len(tokens) < 2 or not pieces or has_cjk(text):
        return None
    query = partial(Query.phrase_prefix_query, SCHEMA, words=[*tokens])
    return Pattern(query, [starting_with(*pieces)], len(text))


def starting_with(first: str, *rest: str) -> Form:
    """The words in a row. The look-behind comes second: leading text is found far faster."""
    source = re.escape(first)
    source += "" if has_cjk(first) else f"(?<!{_IN_WORD}{source})"
    return Form(source + "".join(rf"[\W_]*+{re.escape(x)}" for x in rest), (first, *rest))


def one_of(words: Sequence[str]) -> Form:
    """Whole words. It is quickest for those that start alike."""
    shared = os.path.commonprefix(words)  # noqa: RUF071
    endings = "|".join(re.escape(word[len(shared) :]) for word in words)
    return Form(f"{starting_with(shared).source}(?:{endings}){_WORD_END}", (shared,))


def in_a_row(field: str, tokens: list[str]) -> Query:
    """A query for the tokens in order. The window has no positions, so there any order fits."""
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
    """Matches any of them, and their scores add up."""
    return _joined(Occur.Should, list(queries))


def best_of(queries: Iterable[Query]) -> Query:
    """Matches any of them, and the best score counts."""
    choices = list(queries)
    return choices[0] if len(choices) == 1 else Query.disjunction_max_query(choices)


def unscored(query: Query) -> Query:
    return Query.const_score_query(query, 0)


def highlights(patterns: Iterable[Pattern], text: str) -> list[Span]:
    """Where the patterns are in composed `text`, in order and without overlap."""
    low = folded(nfc(text))
    spans: list[Span] = []
    for start, end in sorted(span for pattern in patterns for span in pattern.spans(low)):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        elif start < end:
            spans.append((start, end))
    return spans


def _joined(occur: Occur, queries: list[Query]) -> Query:
    return queries[0] if len(queries) == 1 else Query.boolean_query([(occur, q) for q in queries])
