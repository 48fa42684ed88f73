"""Text as a row of terms: word stems, each weighed by how much it says."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from msgspec import Struct

from cockpit.notes.matching import common_words
from cockpit.text.words import STOP_WORDS, cjk_runs, nfc

FILLER, COMMON, FAMILIAR, RARE = 0.0, 0.35, 0.65, 1.0

_WEIGHTS = {
    **dict.fromkeys(common_words.FAMILIAR.split(), FAMILIAR),
    **dict.fromkeys(common_words.COMMON.split(), COMMON),
    **dict.fromkeys([*common_words.FILLER.split(), *STOP_WORDS], FILLER),
}
_WORD_AND_GAP = re.compile(r"([^\W_]+)([\W_]*)")
_GLUE = frozenset(("_", "__", "-", ".", "/", "::", "'", "’"))


class Term(Struct, array_like=True, gc=False):
    key: str
    weight: float
    shown: str = ""  # as it was written
    joined: bool = False  # a later part of a name such as node_modules or import.meta.env
    closes: bool = False  # the last of its line, sentence or run of one script


def read_terms(text: str) -> list[Term]:
    terms: list[Term] = []
    for line in nfc(text).split("\n"):
        for piece, is_cjk in _scripts(line):
            found = _cjk_terms(piece) if is_cjk else _with_stock_phrases(_latin_terms(piece))
            if terms and found and is_cjk != is_cjk_key(terms[-1].key):
                terms[-1].closes = True
            terms += found
        if terms:
            terms[-1].closes = True
    return terms


def is_cjk_key(key: str) -> bool:
    return key >= "\u3005"


def lookup_keys(key: str) -> list[str]:
    """What the index files a term under. CJK goes by pairs, to be found inside other words."""
    if len(key) > 2 and is_cjk_key(key):
        return [key[at : at + 2] for at in range(len(key) - 1)]
    return [key]


def listed_weight(key: str) -> float:
    return _WEIGHTS.get(key, RARE)


def _scripts(line: str) -> Iterator[tuple[str, bool]]:
    start = 0
    if not line.isascii() and is_cjk_key(max(line)):
        for run in cjk_runs().finditer(line):
            yield line[start : run.start()], False
            yield run[0], True
            start = run.end()
    yield line[start:], False


def _cjk_terms(run: str) -> list[Term]:
    from cockpit.notes.matching.cjk import cjk_stems, plain_form

    terms = []
    for stem, shown, is_sure in cjk_stems(run):
        weight = min(map(listed_weight, (stem, shown, plain_form(stem))))
        terms.append(Term(stem, weight if is_sure else min(weight, COMMON), shown))
    return terms


def _latin_terms(text: str) -> list[Term]:
    terms = []
    joined = False
    for word, gap in _WORD_AND_GAP.findall(text):
        key, weight = _stem_and_weight(word.lower())
        if key:
            terms.append(Term(key, weight, word, joined, ". " in gap or "; " in gap))
        joined = gap in _GLUE and bool(key)
    return terms


@lru_cache(maxsize=20_000)
def _stem_and_weight(word: str) -> tuple[str, float]:
    """An empty stem for a count, a size or a time, which differ from one run to the next."""
    if word[0].isdigit():
        if word[0] == "0" and 8 <= len(word) <= 10 and not word.isdigit():
            return word, RARE  # a code such as 0x80070005
        number = word.removesuffix("s")
        if not number.isdigit() or not 3 <= len(number) <= 5:
            return "", FILLER
        return number, RARE if len(number) == 3 and not number.endswith("00") else FAMILIAR
    if len(word) == 1 or _WEIGHTS.get(word) == FILLER:
        return word, FILLER
    stem = stem_of(word)
    # TypeError says as much as type does.
    kind = word.removesuffix("error").removesuffix("exception").removesuffix("warning")
    for form in (word, stem, stem + "e", kind):
        if form in _WEIGHTS:
            return stem, _WEIGHTS[form] or COMMON  # "owned" says more than "own"
    return stem, RARE


def stem_of(word: str) -> str:
    if len(word) > 7 and word.endswith("ly") and not word.endswith(("bly", "ply")):
        word = word[:-2]
    if len(word) > 4 and word.endswith(("ies", "ied")):
        return word[:-3] + "y"
    if word.endswith("s") and not word.endswith(("ss", "us", "is")) and len(word) > 2:
        word = word[:-1] if len(word) > 3 or word[:-1] in _WEIGHTS else word
    for ending in ("ing", "ed"):
        root = word.removesuffix(ending)
        if root != word and len(root) > 1 and not set(root).isdisjoint("aeiouy"):
            if word.endswith("eed"):
                return word
            is_doubled = len(root) > 3 and root[-1] == root[-2] and root[-1] not in "flsz"
            return root[:-1] if is_doubled else root
    return word.removesuffix("e") if len(word) > 2 else word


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
