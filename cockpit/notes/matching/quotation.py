"""Finds a note's error quoted in other text, allowing for names and numbers that differ."""

from __future__ import annotations

from itertools import pairwise

from msgspec import Struct

from cockpit.notes.matching.profile import Profile
from cockpit.notes.matching.terms import COMMON, FAMILIAR, RARE, Term, is_cjk_key

# Steps to the next shared term, in the text and in the note, nearest first.
_STEPS = sorted(((a, b) for a in range(1, 5) for b in range(1, 5)), key=lambda s: (max(s), sum(s)))
_GAP_COST = 0.2
_LONG_RUN = 30  # terms
_FILLER_WORTH, _COMMON_WORTH = 0.2, 0.45  # in the right order, even small words are evidence
# Where a note's sentence turns from the error to the story of it.
_PROSE_WORDS = "after although and as at because but during even in on though when while"
_PROSE = frozenset(_PROSE_WORDS.split())


class Quotation(Struct):
    text: str = ""
    weight: float = 0
    length: int = 0
    rest_of_text: float = 0  # the weight of what else its line or sentence says
    rest_of_note: float = 0  # the weight of how the note's error goes on, where the text does not
    diverges: bool = False  # they begin alike, and then say different things


def find_quotation(terms: list[Term], profile: Profile) -> Quotation:
    """The weightiest run of terms that the symptom has too, in the same order."""
    noted = profile.symptom
    starts: dict[tuple[str, str], list[int]] = {}
    for at, (first, second) in enumerate(pairwise(noted)):
        starts.setdefault((first.key, second.key), []).append(at)
    best: list[tuple[int, int]] = []
    best_weight = 0.0
    followed: set[tuple[int, int]] = set()
    for here, (first, second) in enumerate(pairwise(terms)):
        if len(best) > _LONG_RUN and here < best[-1][0]:
            continue  # text that repeats itself would be followed from every repetition
        for there in starts.get((first.key, second.key), [])[:4]:
            if (here, there) not in followed:
                run, weight = _follow(terms, profile, here, there)
                followed.update(run)
                is_one_name = len(run) == 2 and second.joined
                if weight > best_weight and not is_one_name:
                    best, best_weight = run, weight
    return _measured(terms, profile, best, best_weight) if best else Quotation()


def _follow(
    terms: list[Term], profile: Profile, here: int, there: int
) -> tuple[list[tuple[int, int]], float]:
    run = [(here, there)]
    totals = [_worth(terms[here], profile)]
    while step := _next_step(terms, profile.symptom, here, there):
        here, there = here + step[0], there + step[1]
        run.append((here, there))
        totals.append(totals[-1] + _worth(terms[here], profile) - _GAP_COST * (max(step) - 1))
    weight = max(totals)
    return run[: totals.index(weight) + 1], weight


def _next_step(
    terms: list[Term], noted: list[Term], here: int, there: int
) -> tuple[int, int] | None:
    ahead, noted_ahead = _sentence_after(terms, here, 4), _sentence_after(noted, there, 4)
    for a, b in _STEPS:
        if a <= len(ahead) and b <= len(noted_ahead) and ahead[a - 1].key == noted_ahead[b - 1].key:
            return a, b
    return None


def _sentence_after(terms: list[Term], at: int, limit: int) -> list[Term]:
    end = at
    while not terms[end].closes and end - at < limit:
        end += 1
    return terms[at + 1 : end + 1]


def _worth(term: Term, profile: Profile) -> float:
    if not term.weight:
        return _FILLER_WORTH
    if term.weight == COMMON or term.key in profile.tags:
        return _COMMON_WORTH
    return min(term.weight, FAMILIAR) if term.joined or is_cjk_key(term.key) else term.weight


def _measured(
    terms: list[Term], profile: Profile, run: list[tuple[int, int]], weight: float
) -> Quotation:
    (first, first_noted), (last, last_noted) = run[0], run[-1]
    start = first
    while start and not terms[start - 1].closes:
        start -= 1
    after = _sentence_after(terms, last, 20)
    noted_after = _sentence_after(profile.symptom, last_noted, 20)
    prose = next((at for at, term in enumerate(noted_after) if term.key in _PROSE), None)
    said = {term.key for term in terms}
    unsaid = [term for term in noted_after[:prose] if term.weight and term.key not in said]
    rest_of_note = sum(term.weight for term in unsaid)
    before_weight, after_weight = (
        sum(term.weight for term in part if term.key not in profile.places and not term.joined)
        for part in (terms[start:first], after)
    )
    # One word that differs is a value. After a stock phrase, that value is the whole error.
    is_value = sum(not term.joined for term in unsaid) < 2
    goes_elsewhere = after_weight >= FAMILIAR and not is_value and rest_of_note > weight / 3
    lacks_object = " " in terms[last].key and bool(unsaid) and noted_after[0].weight >= FAMILIAR
    # But a value that the title names is the point of the note, as one codec is among many.
    titled = {term.key for term in profile.title if term.weight == RARE} - said
    lead = profile.symptom[first_noted - 1] if first_noted and start < first else None
    lacks_subject = lead is not None and not lead.closes and lead.key in titled - profile.tags
    lacks_object |= bool(after and noted_after) and noted_after[0].key in titled
    return Quotation(
        " ".join(term.shown for term in terms[first : last + 1]),
        weight,
        len(run),
        before_weight + after_weight,
        rest_of_note,
        diverges=lacks_subject or lacks_object or goes_elsewhere,
    )
