"""The one way in which search, notes and hooks split text into words.

A word is a run of letters and digits. Korean, Japanese and Chinese runs become overlapping pairs
of characters, so that a word is found inside another and in front of any particle.
"""

from __future__ import annotations

import re
import unicodedata
from functools import cache, lru_cache

_WORD = re.compile(r"[^\W_]+")
_CAMEL_BOUNDARY = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")

_STOP_WORDS = """a about after again all also am an and any are as at be because been before being
both but by can could d did do does doing done for from had has have having he her hers him his how
i if in into is it its just ll m me might more most my of off on once only or our out over re s she
should so some such t than that the their them then there these they this those through to too up us
ve very was we were what when where which while who whom whose why will with would you your"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

# Longest first, so that 에서는 is taken before 는.
_KOREAN_ENDINGS = """했습니다 합니다 됩니다 입니다 습니다 에서는 에서도 으로는 이라고 하는데 했는데
에서 으로 에게 까지 부터 처럼 보다 이나 라고 에는 에도 하는 하고 해서 하면 했다 한다 해요 되는 된다
은 는 이 가 을 를 에 의 도 만 로 와 과"""


@cache
def cjk_runs() -> re.Pattern[str]:
    """Compiled at first use: its large ranges cost a hook a millisecond or two."""
    character = (
        "[\u3005\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3"
        "\uf900-\ufaff\U00020000-\U0003134f]"
    )
    return re.compile(f"({character}{character}*)")  # found twice as fast as with +


def has_cjk(text: str) -> bool:
    return not text.isascii() and cjk_runs().search(text) is not None


def nfc(text: str) -> str:
    """NFC: macOS and some editors save Hangul and accents in pieces."""
    return unicodedata.normalize("NFC", text)


def split_cjk(text: str) -> str:
    """Composed text with each CJK run written out as pairs, ready to be split at spaces."""
    if text.isascii():
        return text
    parts = cjk_runs().split(nfc(text))
    parts[1::2] = map(_pairs, parts[1::2])
    return "".join(parts)


@lru_cache(maxsize=20_000)
def _pairs(run: str) -> str:
    return f" {' '.join(run[at : at + 2] for at in range(max(1, len(run) - 1)))} "


def words(text: str) -> list[str]:
    return _WORD.findall(split_cjk(text).lower())


def identifier_parts(text: str) -> list[str]:
    """`resolveEncodedPath` gives resolve, encoded and path."""
    return words(_CAMEL_BOUNDARY.sub(" ", text))


def korean_stem(word: str) -> str:
    """The word without its particle or common verb ending, if two characters are left."""
    for ending in _KOREAN_ENDINGS.split():
        if word.endswith(ending) and len(word) - len(ending) >= 2:
            return word.removesuffix(ending)
    return word
