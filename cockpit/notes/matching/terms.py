"""Text as a row of terms: word stems, each weighed by how much it says."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import groupby

from msgspec import Struct

from cockpit.notes.matching import common_words
from cockpit.text.words import STOP_WORDS, has_cjk, stem, words_and_gaps

FILLER, COMMON, FAMILIAR, RARE = 0.0, 0.35, 0.65, 1.0

_WEIGHTS = {
    **dict.fromkeys(common_words.FAMILIAR.split(), FAMILIAR),
    **dict.fromkeys(common_words.COMMON.split(), COMMON),
    **dict.fromkeys([*common_words.FILLER.split(), *STOP_WORDS], FILLER),
}
_PLACE = r"\bline \d+|(?<=[a-z])(?::\d+){1,2}\b|\b\d+ ?ms\b|(?<!\d)\d+(?:\.\d+)+"
_QUALIFIED_CLASS = r"(?<![\w.])([a-z]\w*)(?:\.[a-z_]\w*)*\.(?=[A-Z][a-z]+[A-Z]\w+\b[:)])"
_GLUE = frozenset(("_", "__", "-", ".", "/", "::", "'", "’"))


class Term(Struct, array_like=True, gc=False):
    key: str
    weight: float
    shown: str = ""  # as it was written
    joined: bool = False  # a later part of a name such as node_modules or import.meta.env
    closes: bool = False  # the last of its line, sentence or run of one script


def read_terms(text: str) -> list[Term]:
    terms: list[Term] = []
    for line in text.split("\n"):
        for is_cjk, words in groupby(words_and_gaps(line), lambda word: has_cjk(word[0])):
            found = (_cjk_terms if is_cjk else _latin_terms)(words)
            if terms and found and is_cjk != is_cjk_key(terms[-1].key):
                terms[-1].closes = True
            terms += found
        if terms:
            terms[-1].closes = True
    return terms


def without_varying_parts(line: str) -> str:
    """The line without folders, addresses, line numbers, versions and times."""
    if "/" in line or "\\" in line:
        line = " ".join(map(_without_folders, line.split()))
    if any(map(str.isdigit, line)):
        line = re.sub(_PLACE, " ", line)
    # One class from one package wraps many different errors, so its path is no part of a quotation.
    return re.sub(_QUALIFIED_CLASS, "\\1\n", line) if "." in line and ":" in line else line


def _without_folders(word: str) -> str:
    if "://" in word:
        return "url"
    parts = word.replace("\\", "/").split("/")
    return parts[-1] if len(parts) > 2 else word


def is_cjk_key(key: str) -> bool:
    return key >= "\u3005"


def lookup_keys(key: str) -> list[str]:
    """What the index files a term under. CJK goes by pairs, to be found inside other words."""
    if len(key) > 2 and is_cjk_key(key):
        return [key[at : at + 2] for at in range(len(key) - 1)]
    return [key]


def listed_weight(key: str) -> float:
    return _WEIGHTS.get(key, RARE)


def _cjk_terms(words: Iterable[tuple[str, str]]) -> list[Term]:
    from cockpit.notes.matching.cjk import cjk_stems, plain_form

    terms = []
    for key, shown, is_sure in (found for run, _ in words for found in cjk_stems(run)):
        weight = min(map(listed_weight, (key, shown, plain_form(key))))
        terms.append(Term(key, weight if is_sure else min(weight, COMMON), shown))
    return terms


def _latin_terms(words: Iterable[tuple[str, str]]) -> list[Term]:
    terms = []
    joined = False
    for word, gap in words:
        key, weight = _stem_and_weight(word.lower())
        if key:
            terms.append(Term(key, weight, word, joined, ". " in gap or "; " in gap))
        joined = gap in _GLUE and bool(key)
    return _with_stock_phrases(terms)


@lru_cache(maxsize=20_000)
def _stem_and_weight(word: str) -> tuple[str, float]:
    """Its key and weight. A count, a size or a time differs from run to run, and has no key."""
    if word[0].isdigit():
        if word[0] == "0" and 8 <= len(word) <= 10 and not word.isdigit():
            return word, RARE  # a code such as 0x80070005
        number = word.removesuffix("s")
        if not number.isdigit() or not 3 <= len(number) <= 5:
            return "", FILLER
        return number, RARE if len(number) == 3 and not number.endswith("00") else FAMILIAR
    if len(word) == 1 or _WEIGHTS.get(word) == FILLER:
        return word, FILLER
    key = stem(word)
    # TypeError says as much as type does.
    kind = word.removesuffix("error").removesuffix("exception").removesuffix("warning")
    weight = _WEIGHTS.get(word, _stem_weights().get(key, _WEIGHTS.get(kind, RARE)))
    return key, weight or COMMON  # "owned" says more than "own"


@cache
def _stem_weights() -> dict[str, float]:
    return {stem(word): weight for word, weight in _WEIGHTS.items() if word.isascii()}


@cache
def _stock_phrases() -> dict[str, list[list[str]]]:
    by_first_word: dict[str, list[list[str]]] = {}
    for phrase in map(str.split, common_words.STOCK_PHRASES.split("\n")):
        by_first_word.setdefault(phrase[0], []).append(phrase)
    return by_first_word


def _with_stock_phrases(terms: list[Term]) -> list[Term]:
    """The terms, with each stock phrase made into one."""
    phrases = _stock_phrases()
    for at, term in enumerate(terms):
        for phrase in phrases.get(term.shown.lower(), ()):
            parts = terms[at : at + len(phrase)]
            if [part.shown.lower() for part in parts] == phrase:
                key = " ".join(phrase)
                terms[at : at + len(phrase)] = [Term(key, FAMILIAR, key, closes=parts[-1].closes)]
                break
    return terms
