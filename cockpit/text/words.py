"""The one way in which search, notes and the analysis split text into words and stem them.

A word is a run of letters and digits. Korean, Japanese and Chinese (CJK) runs are words of their
own, and an index files them by overlapping pairs of characters, so that a word is found inside
another and in front of any particle.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Collection
from functools import cache, lru_cache

from Stemmer import Stemmer

# Patterns are compiled at first use, since the hook pays for all that an import does.
_WORD = r"[^\W_]+"
_NAME = rf"{_WORD}(?:[_.:/@-]+{_WORD})*"
_CAMEL_BOUNDARY = r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])"
_ASCII = bytes(range(128))
_english_stem: Callable[[str], str] = Stemmer("english", 0).stemWord

_STOP_WORDS = """a about after again all also am an and any are as at be because been before being
both but by can could d did do does doing done for from had has have having he her hers him his how
i if in into is it its just ll m me might more most my of off on once only or our out over re s she
should so some such t than that the their them then there these they this those through to too up us
ve very was we were what when where which while who whom whose why will with would you your"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

_VERB_MAKERS = "하해했한할함합되돼된됐될됨됩"  # 저장하고, 저장된 and 저장돼서 are all 저장
# These also follow a noun of one syllable. The 로 of 경로 and the 과 of 결과 show why not all may.
_SURE_PARTICLES = """에서는 에서도 에서만 으로는 에서 으로 에는 에도 에게 마다 부터 까지 처럼 보다
은 는 을 를 에"""
_OTHER_ENDINGS = """입니다 입니까 습니다 인가요 이에요 이라고 예요 이요 인가 이나 라고 는데 은데
던데 더니 지만 니까 다고 다가 는지 거나 이랑 인데 이야 이다 면서 어서 아서 으면 길래 거든 도록 에선
한테 밖에 이 가 의 도 만 로 와 과 서 면 고 다 요 데 대 게 야 들 랑 네 씩"""
_PARTICLES = frozenset(_SURE_PARTICLES.split())
_ENDINGS = _PARTICLES.union(_OTHER_ENDINGS.split())


@cache
def cjk_runs() -> re.Pattern[str]:
    character = (
        "[\u3005\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3"
        "\uf900-\ufaff\U00020000-\U0003134f]"
    )
    return re.compile(f"({character}{character}*)")  # found twice as fast as with +


def has_cjk(text: str) -> bool:
    return not text.isascii() and cjk_runs().search(_beyond_ascii(text)) is not None


def _beyond_ascii(text: str) -> str:
    """The other characters. Most text has only a few arrows and dashes, and these are quick."""
    return text.encode(errors="ignore").translate(None, _ASCII).decode()


def nfc(text: str) -> str:
    """Composes the text: macOS and some editors save Hangul and accents in pieces."""
    return unicodedata.normalize("NFC", text)


def split_cjk(text: str) -> str:
    """Composed text with each CJK run written out as pairs, ready to be split at spaces."""
    if not has_cjk(text := nfc(text)):
        return text
    parts = cjk_runs().split(text)
    parts[1::2] = map(_pairs, parts[1::2])
    return "".join(parts)


@lru_cache(maxsize=20_000)
def _pairs(run: str) -> str:
    return f" {' '.join(run[at : at + 2] for at in range(max(1, len(run) - 1)))} "


def folded(text: str) -> str:
    """Lower case, with every character of composed text in its place."""
    return text.lower() if text.isascii() else text.replace("İ", "i").lower()


def words(text: str) -> list[str]:
    """Lower-case words as an index files them, with CJK in pairs."""
    return re.findall(_WORD, split_cjk(text).lower())


def whole_words(text: str, *, names: bool = False) -> list[str]:
    """Lower-case words with each CJK run whole, and with `names` also `next.js` and `eu-west-1`."""
    return re.findall(_NAME if names else _WORD, folded(_cjk_apart(text)))


def words_and_gaps(text: str) -> list[tuple[str, str]]:
    """The same words as they were written, each with the marks and spaces that follow it."""
    return re.findall(rf"({_WORD})([\W_]*)", _cjk_apart(text))


def _cjk_apart(text: str) -> str:
    return text if text.isascii() else cjk_runs().sub(r" \1 ", nfc(text))


def identifier_parts(text: str) -> list[str]:
    """`resolveEncodedPath` gives resolve, encoded and path."""
    return words(re.sub(_CAMEL_BOUNDARY, " ", text))


def stems(text: str, fillers: Collection[str] = ()) -> list[str]:
    """The stems of its words and names, once each, less stop words, lone letters and `fillers`."""
    kept = (
        stem(word)
        for word in whole_words(text, names=True)
        if (len(word) > 1 or word.isdigit()) and word not in STOP_WORDS and word not in fillers
    )
    return list(dict.fromkeys(word for word in kept if word not in fillers))


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """What the forms of a lower-case English or Korean word share. Others stay as they are."""
    if not word.isascii():
        return korean_stem(word)
    return _english_stem(word) if word.isalpha() else word


def korean_stem(word: str) -> str:
    """The word without its particles and verb endings."""
    for at in range(2, len(word)):
        if word[at] in _VERB_MAKERS:
            return word[:at]
    if word[1:] in _PARTICLES:  # as in 맥에서
        return word[0]
    for length in (3, 2, 1):  # so that 에서는 is taken before 는
        if len(word) - length >= 2 and word[-length:] in _ENDINGS:
            return korean_stem(word[:-length]) if len(word) - length > 2 else word[:-length]
    return word


def is_korean_ending(word: str) -> bool:
    """Whether it is only grammar, as is left beside a Latin word in docker에서 and push했더니."""
    is_verb = word[0] in "했됐" or (word[0] in _VERB_MAKERS and word[1:] in _ENDINGS)
    return is_verb or word in _ENDINGS or word in ("합니다", "됩니다")
