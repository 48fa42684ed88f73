"""Whether a query is about a note: by one quoted error, or by distinctive words together."""

from __future__ import annotations

from collections.abc import Collection

from msgspec import Struct

from cockpit.notes.matching.overlap import Overlap, find_overlap
from cockpit.notes.matching.profile import Profile
from cockpit.notes.matching.query import Kind, Query
from cockpit.notes.matching.quotation import Quotation, find_quotation
from cockpit.notes.matching.terms import LONG_NAME

# Tools print an error the same way each time, so one that is not quoted is seldom the same.
_OVERLAP_NEEDED: dict[Kind, float] = {"complaint": 1.8, "remark": 1.9, "task": 3.2, "error": 3.0}
_SHORT_QUOTATION, _LONG_QUOTATION = 1.6, 3.0


class Verdict(Struct):
    score: float
    why: str


def judge(query: Query, profile: Profile, frequent: Collection[str] = ()) -> Verdict | None:
    quotation = find_quotation(query.terms, profile)
    overlap = find_overlap(query.terms, profile, frequent)
    score = overlap.weight + quotation.weight
    if _is_proof(quotation, query.kind):
        return Verdict(score + 1, f'quotes "{quotation.text}"')
    if query.kind == "error" and quotation.diverges:
        return None
    if name := _shared_name(query, profile):
        return Verdict(score + LONG_NAME, f'quotes "{name}"')
    if _is_enough(overlap, query.kind):
        return Verdict(score, f"shares {', '.join(overlap.words[:8])}")
    return None


def _is_proof(quotation: Quotation, kind: Kind) -> bool:
    if quotation.diverges and kind == "error":
        return False
    if quotation.weight >= _LONG_QUOTATION:
        return True
    if kind == "task" or quotation.weight < _SHORT_QUOTATION:
        return False
    is_all_of_note = quotation.length >= 3 and not quotation.rest_of_note
    return is_all_of_note or quotation.rest_of_text <= quotation.weight / 2


def _shared_name(query: Query, profile: Profile) -> str:
    names = {term.key for term in profile.symptom if term.weight == LONG_NAME}
    if query.kind == "task":
        return ""
    return next((term.shown for term in query.terms if term.key in names), "")


def _is_enough(overlap: Overlap, kind: Kind) -> bool:
    if kind != "error" and overlap.rare_in_title >= 2:
        return True
    return overlap.distinctive >= 2 and overlap.weight >= _OVERLAP_NEEDED[kind]
