"""Whether a query is about a note: by one quoted error, or by distinctive words together."""

from __future__ import annotations

from collections.abc import Collection

from msgspec import Struct

from cockpit.notes.matching.overlap import Overlap, find_overlap
from cockpit.notes.matching.profile import Profile
from cockpit.notes.matching.query import Kind, Query
from cockpit.notes.matching.quotation import Quotation, find_quotation
from cockpit.notes.matching.terms import RARE, Term

# Tools print an error the same way each time, so one that is not quoted is seldom the same.
_OVERLAP_NEEDED: dict[Kind, float] = {
    "report": 1.4,
    "guarded task": 2.2,
    "task": 2.6,
    "error": 2.8,
}
_SHARE_OF_TITLE = 0.7  # that a task must have, to be the very thing that the note warns of
_HALF_QUOTATION, _WHOLE_QUOTATION, _SHORT_QUOTATION, _LONG_QUOTATION = 1.3, 1.5, 1.6, 3.0
_LONG_NAME = 22  # characters


class Verdict(Struct):
    score: float
    why: str


def judge(query: Query, profile: Profile, frequent: Collection[str] = ()) -> Verdict | None:
    quotation = find_quotation(query.terms, profile)
    overlap = find_overlap(query.terms, profile, frequent, reworded=query.kind != "error")
    score = overlap.weight + quotation.weight
    if _is_proof(quotation, query.kind):
        return Verdict(score + 1, f'quotes "{quotation.text}"')
    if query.kind == "error" and quotation.diverges:
        return None
    if query.kind != "task" and (name := _shared_name(query, profile)):
        return Verdict(score + _SHORT_QUOTATION, f'quotes "{name}"')
    if _is_enough(overlap, quotation, query.kind):
        return Verdict(score, f"shares {', '.join(overlap.words[:8])}")
    return None


def _is_proof(quotation: Quotation, kind: Kind) -> bool:
    if quotation.diverges and kind == "error":
        return False
    if quotation.weight >= _LONG_QUOTATION:
        return True
    if kind == "task":
        return False
    if quotation.length >= 3 and not quotation.rest_of_note:  # all of the note's error
        return quotation.weight >= _WHOLE_QUOTATION
    return quotation.weight >= _SHORT_QUOTATION and quotation.rest_of_text <= quotation.weight / 2


def _shared_name(query: Query, profile: Profile) -> str:
    """An error's name in both. Output needs a long one: a short one, as ENOSPC, has many causes."""
    said = {name.lower() for name in _names(query.terms)}
    shortest = _LONG_NAME if query.kind == "error" else 0
    shared = (name for name in _names(profile.symptom) if name.lower() in said)
    return next((name for name in shared if len(name) >= shortest and _is_error_name(name)), "")


def _names(terms: list[Term]) -> list[str]:
    """The rare words, and the words in capitals that are joined into one."""
    names = [term.shown for term in terms if term.weight == RARE]
    constants: list[str] = []
    for term in terms:
        if term.shown.isupper() and term.joined and constants:
            constants[-1] += f"_{term.shown}"
        elif term.shown.isupper():
            constants.append(term.shown)
    return names + [constant for constant in constants if constant.count("_") > 1]


def _is_error_name(name: str) -> bool:
    """Such as ERESOLVE, TS2322, 0x80070005, ERR_OSSL_EVP_UNSUPPORTED and MissingGreenlet."""
    if name[0] == "0" and len(name) >= 8:
        return True
    if name.isupper():
        return "_" in name or (len(name) >= 5 and (name[0] == "E" or name[-3:].isdigit()))
    return len(name) >= 14 and name[0].isupper() and not name[1:].islower()


def _is_enough(overlap: Overlap, quotation: Quotation, kind: Kind) -> bool:
    if overlap.distinctive < 2:
        return False
    if kind == "error":
        is_half_quoted = quotation.weight >= max(_HALF_QUOTATION, quotation.rest_of_text / 2)
        relief = 1.0 if overlap.rare_in_title > 1 else 0.4 if is_half_quoted else 0
        return overlap.weight >= _OVERLAP_NEEDED[kind] - relief
    if kind == "task" and overlap.share_of_title < _SHARE_OF_TITLE:
        return False
    is_titled = kind == "report" and overlap.rare_in_title > 1
    return is_titled or overlap.weight >= _OVERLAP_NEEDED[kind]
