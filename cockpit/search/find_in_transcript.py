"""What to highlight in a transcript, and the matches to step through."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

from cockpit.history.archive import Archive
from cockpit.history.index.passages import searchable
from cockpit.history.reader import Family
from cockpit.model import Role
from cockpit.search.filters import Query
from cockpit.search.patterns import Span
from cockpit.search.results import Highlighter
from cockpit.text.events import role_of
from cockpit.text.words import STOP_WORDS, folded, nfc, words

_JOINING = re.compile(r"[^\w\n]{0,3}")


class Spot(Struct, frozen=True):
    transcript: int
    position: int


class Matcher(Struct, frozen=True):
    text: str = ""  # as it was typed
    highlights: Highlighter = lambda _: []
    roles: Sequence[Role] = ()
    word_count: int = 1  # of those that tell something

    @classmethod
    def of_query(cls, query: Query, highlights: Highlighter) -> Matcher:
        count = len(_telling(query.text))
        telling = (lambda text: _without_strays(text, highlights(text))) if count else highlights
        return cls(query.text, telling, query.filters.roles, max(1, count))

    @classmethod
    def of_text(cls, text: str) -> Matcher:
        """Anywhere in a word, in any letter case."""
        pattern = re.compile(r"\s+".join(map(re.escape, folded(nfc(text)).split())))
        if not pattern.pattern:
            return cls()
        return cls(text.strip(), lambda text: [m.span() for m in pattern.finditer(folded(text))])

    def strength(self, text: str) -> int:
        """How many of the words composed `text` holds."""
        if not (spans := self.highlights(text)):
            return 0
        found = _telling(" ".join({text[start:end] for start, end in spans}))
        return max(1, min(len(found), self.word_count))


def find_matches(
    archive: Archive,
    family: Family,
    matcher: Matcher,
    known: Sequence[Spot] = (),
    is_cancelled: Callable[[], bool] = bool,
) -> list[Spot]:
    """In reading order. Events with half of the best one's words or fewer are passed over.

    `known` are the search's own hits, which count however few of the words they hold.
    """
    strengths = {}
    for spot, text in _texts(archive, family, matcher.roles):
        if is_cancelled():
            return []
        if strength := matcher.strength(nfc(text)):
            strengths[spot] = strength
    best = max(strengths.values(), default=0)
    return [spot for spot, strength in strengths.items() if 2 * strength > best or spot in known]


def step(family: Family, matches: Sequence[Spot], here: Spot, direction: int) -> Spot:
    """The next match (1) or the one before (-1), going round at the ends."""
    ranks = {member.transcript: rank for rank, member in enumerate(family.members)}

    def order(spot: Spot) -> tuple[int, int]:
        return direction * ranks.get(spot.transcript, 0), direction * spot.position

    return min(
        (spot for spot in matches if order(spot) > order(here)), key=order, default=None
    ) or min(matches, key=order)


def _texts(archive: Archive, family: Family, roles: Sequence[Role]) -> Iterator[tuple[Spot, str]]:
    for member in family.members:
        for position, (event, text) in enumerate(searchable(archive.stream(member.transcript))):
            if text and (not roles or role_of(event) in roles):
                yield Spot(member.transcript, position), text


@lru_cache(maxsize=256)
def _telling(text: str) -> frozenset[str]:
    return frozenset(words(text)) - STOP_WORDS


def _without_strays(text: str, spans: list[Span]) -> list[Span]:
    """Neighbouring matches become one, and a "the" or "to" that stands alone is dropped."""
    joined: list[Span] = []
    for start, end in spans:
        if joined and _JOINING.fullmatch(text, joined[-1][1], start):
            start = joined.pop()[0]
        joined.append((start, end))
    return [(start, end) for start, end in joined if _telling(text[start:end])]
