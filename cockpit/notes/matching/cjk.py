"""The stems in a run of Korean, Japanese or Chinese, found without a dictionary."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, pairwise

from cockpit.text.words import is_korean_ending, korean_stem

_JAPANESE_PARTICLES = "がでとにのはへもやをだ"
_FIRST_SYLLABLE, _VOWELS, _FINALS = 0xAC00, 21, 28
_TENSE_FINALS = (4, 8, 16, 17, 20)  # ㄴ ㄹ ㅁ ㅂ ㅆ
_PLAIN_VOWELS = {6: 20, 14: 13, 9: 8}  # ㅕ is ㅣ with an ending; so ㅝ is ㅜ, and ㅘ is ㅗ
_LONGEST_HAN_WORD = 6


def cjk_stems(run: str) -> Iterator[tuple[str, str, bool]]:
    """Each stem, the word as written, and whether it is surely a word in its own right."""
    pieces = [(script, "".join(characters)) for script, characters in groupby(run, _script)]
    for (script, word), (_, after) in pairwise([*pieces, ("", "")]):
        if script == "hangul":
            if not is_korean_ending(word):
                stem = korean_stem(word)
                yield stem, word, len(stem) > 1
        elif script == "han" and len(word) > _LONGEST_HAN_WORD:  # Chinese, with no word breaks
            pairs = (word[at : at + 2] for at in range(len(word) - 1))
            yield from ((pair, pair, at % 2 == 0) for at, pair in enumerate(pairs))
        elif script != "hiragana":  # which spells the grammar
            is_verb = "ぁ" <= after <= "ゖ" and after[0] not in _JAPANESE_PARTICLES  # as in 遅れる
            yield word, word, len(word) > 1 or is_verb


def _script(character: str) -> str:
    if "가" <= character <= "힣":
        return "hangul"
    if "ぁ" <= character <= "ゖ":
        return "hiragana"
    return "katakana" if "ァ" <= character <= "ー" else "han"


def is_same_verb(first: str, second: str) -> bool:
    """Whether one Korean word is a form of the other, as 멈췄음 is of 멈춘."""
    length = min(len(first), len(second))
    return length > 1 and plain_form(first[:length]) == plain_form(second[:length])


def plain_form(stem: str) -> str:
    """A verb's stem without the tense that is fused into it: 깨져, 깨짐 and 깨진 give 깨지."""
    if len(stem) < 2 or _script(stem[-1]) != "hangul":
        return stem
    lead_and_vowel, final = divmod(ord(stem[-1]) - _FIRST_SYLLABLE, _FINALS)
    lead, vowel = divmod(lead_and_vowel, _VOWELS)
    if final and final not in _TENSE_FINALS:
        return stem
    vowel = _PLAIN_VOWELS.get(vowel, vowel)
    return stem[:-1] + chr(_FIRST_SYLLABLE + (lead * _VOWELS + vowel) * _FINALS)
