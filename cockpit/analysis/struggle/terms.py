"""Compares short texts, such as queries and questions, by the words that carry their meaning."""

import re
from collections.abc import Collection

from cockpit.text.words import STOP_WORDS, korean_stem, nfc

_ENDINGS = ("ations", "ation", "ings", "ing", "ied", "ies", "ed", "es", "s", "e", "y")


def tokens(text: str) -> list[str]:
    """Words, with names such as `next.js` and `eu-west-1` kept whole and `4310으로` split."""
    return re.findall(r"[a-z0-9](?:[\w.:/@-]*[a-z0-9])?|[^\0-\x7f]+", nfc(text).lower(), re.A)


def stem(word: str) -> str:
    if not word.isascii():
        # 저장할까요 and 저장해줘 are both 저장.
        return korean_stem(
            re.sub(
                "(?<=..)(?:할|해|하[나고면는]|합|했|되|됩|될|인가|입니|이요|이야|예요|이에요).*",
                "",
                word,
            )
        )
    if word.isalpha():
        for ending in _ENDINGS:
            if word.endswith(ending) and len(word) - len(ending) >= 3:
                return word.removesuffix(ending)
    return word


def terms(text: str, fillers: Collection[str] = ()) -> list[str]:
    """The stems of its words, once each, less stop words and `fillers`."""
    kept = (word for word in tokens(text) if word not in STOP_WORDS and word not in fillers)
    stems = (stem(word) for word in kept if word[0].isalnum() and (len(word) > 1 or word.isdigit()))
    return list(dict.fromkeys(word for word in stems if word not in fillers))


def is_among(term: str, others: Collection[str]) -> bool:
    """A longer form counts too: postgres is among postgresql, and 포트 among 포트번호."""
    if term in others:
        return True
    shortest = 5 if term.isascii() else 2
    return term.isalpha() and any(
        min(len(term), len(other)) >= shortest
        and (term.startswith(other) or other.startswith(term))
        for other in others
    )
