"""The words that a text and a note have in common, and how much they weigh together."""

from __future__ import annotations

from collections.abc import Collection
from itertools import pairwise

from msgspec import Struct

from cockpit.notes.matching.profile import MARGINAL, Profile
from cockpit.notes.matching.terms import COMMON, FAMILIAR, RARE, Term, is_cjk_key, listed_weight

_WINDOW = 40  # terms; words further apart than this meet by chance
_PHRASE_BONUS = 0.4
_SYNONYM = 0.5
_COMPOUND = 5  # characters; Japanese writes a phrase of several words as one
_COMMON_LIMIT = 1.1  # what common words can add, however many they are
_STRAY_COST = 0.04  # for each unit of weight nearby that the note lacks
_RAMBLING, _RAMBLING_COST = 6, 0.1  # more for each past that: a long prompt shares words by chance


class Overlap(Struct):
    words: list[str] = []
    weight: float = 0
    distinctive: int = 0  # words that are not common; a shared phrase counts as one more
    rare_in_title: int = 0
    share_of_title: float = 0


class _Shared(Struct):
    at: int
    key: str  # the note's
    weight: float
    place: float


def find_overlap(
    terms: list[Term], profile: Profile, frequent: Collection[str], *, reworded: bool
) -> Overlap:
    """The overlap in the passage that shares most. `frequent` terms are in many notes.

    People put things in other words, and tools do not: only `reworded` text takes synonyms.
    """
    shared = [
        _Shared(at, key, min(weight, FAMILIAR) if key in frequent else weight, profile.places[key])
        for at, term in enumerate(terms)
        if term.weight
        for key, weight in _counterparts(term, profile)
        or (_alike(term, profile) if reworded else [])
    ]
    said = [term.key for term in (*profile.title, *profile.symptom) if term.weight]
    phrases = set(pairwise(said))
    best = Overlap()
    for start in range(0, max(1, len(terms) - _WINDOW // 2), _WINDOW // 2):
        within = [word for word in shared if start <= word.at < start + _WINDOW]
        if len(within) > 1:
            overlap = _weigh(within, terms, profile, phrases)
            found = {word.at for word in within}
            window = enumerate(terms[start : start + _WINDOW], start)
            stray = sum(term.weight for at, term in window if at not in found)
            overlap.weight -= _STRAY_COST * stray
            if reworded:
                overlap.weight -= _RAMBLING_COST * max(0, stray - _RAMBLING)
            best = max(best, overlap, key=lambda candidate: candidate.weight)
    return best


def _counterparts(term: Term, profile: Profile) -> list[tuple[str, float]]:
    """The note's terms that stand for this one. A CJK word may be a part or a form of another."""
    if term.key in profile.places:
        return [(term.key, term.weight)]
    if len(term.key) < 2 or not is_cjk_key(term.key):
        return []
    from cockpit.notes.matching.cjk import is_same_verb

    found = []
    for key in profile.places:
        is_part = len(key) > 1 and (key in term.key or term.key in key)
        if is_part or (key[0] == term.key[0] and is_same_verb(key, term.key)):
            found.append((key, min(term.weight, listed_weight(key), FAMILIAR)))
    found.sort(key=lambda counterpart: (-counterpart[1], -profile.places[counterpart[0]]))
    return found[: 2 if len(term.key) > 3 else 1]


def _alike(term: Term, profile: Profile) -> list[tuple[str, float]]:
    from cockpit.notes.matching.synonyms import synonyms

    central = [key for key in synonyms(term.key, profile.places) if profile.places[key] > MARGINAL]
    return [(key, _SYNONYM) for key in central[:1]]


def _weigh(
    shared: list[_Shared], terms: list[Term], profile: Profile, phrases: set[tuple[str, str]]
) -> Overlap:
    overlap = Overlap()
    title = {term.key: term.weight for term in profile.title}
    counted: set[str] = set()
    common, has_phrase = 0.0, False
    for before, word in pairwise([_Shared(0, "", 0, 0), *shared]):
        if word.key in counted:
            continue
        term = terms[word.at]
        follows = bool(counted) and not any(t.weight for t in terms[before.at + 1 : word.at])
        is_phrase = follows and (before.key, word.key) in phrases
        tags = profile.tags & {before.key, word.key}
        weight = word.weight * word.place
        if word.key in profile.tags and not counted.isdisjoint(profile.tags):
            weight = word.weight * MARGINAL  # more of the subject is not yet the trouble
        counted.add(word.key)
        if follows and term.joined:  # the rest of one name
            overlap.weight += weight / 2
            overlap.words[-1] += f" {term.shown}"
            continue
        overlap.words.append(term.shown)
        is_compound = len(word.key) >= _COMPOUND and "一" <= word.key < "가"
        if is_compound or (is_phrase and not tags):
            overlap.weight += _PHRASE_BONUS
            has_phrase = True
        if word.weight <= COMMON or (word.place <= MARGINAL and word.weight < RARE):
            common += weight
        else:
            overlap.weight += weight
            overlap.distinctive += 1
            overlap.rare_in_title += word.weight >= RARE and word.key in title
    overlap.weight += min(common, _COMMON_LIMIT)
    overlap.distinctive += has_phrase and overlap.distinctive > 0
    if whole := sum(title.values()):
        overlap.share_of_title = sum(title.get(key, 0) for key in counted) / whole
    return overlap
