"""What matching needs to know of a note."""

from __future__ import annotations

from msgspec import Struct

from cockpit.analysis.shell.outputs import message_lines
from cockpit.notes.matching.terms import Term, lookup_keys, read_terms, without_varying_parts
from cockpit.notes.note import Note
from cockpit.notes.sections import split_sections
from cockpit.text.display import clip_middle

# How much a word counts, by where the note has it. People describe what they see, not the cure.
CENTRAL, TAGGED, MARGINAL = 1.0, 0.8, 0.5
_SYMPTOM_LIMIT, _OTHER_LIMIT = 4000, 600
_LONG_SYMPTOM = 80  # terms; a symptom longer than this shares words with anything


class Profile(Struct, array_like=True):
    places: dict[str, float]
    title: list[Term]
    symptom: list[Term]
    tags: set[str]

    def terms(self) -> set[str]:
        return {lookup for key in self.places for lookup in lookup_keys(key)}


def profile_of(note: Note) -> Profile:
    sections = split_sections(note.body)
    seen = "\n".join(part.text for part in sections if part.name == "Symptom")
    if not seen.strip():
        later = ("Cause", "Resolution", "Evidence")
        seen = "\n".join(part.text for part in sections if part.name not in later)
    explained = [part.text for part in sections if part.name in ("Context", "Cause", "Resolution")]
    lines = message_lines(clip_middle(seen, _SYMPTOM_LIMIT))
    symptom = read_terms("\n".join(map(without_varying_parts, lines)))
    title, tags = read_terms(note.title), read_terms("\n".join(note.tags[:30]))
    places: dict[str, float] = {}
    for terms, place in (
        (read_terms("\n".join(text[:_OTHER_LIMIT] for text in explained[:3])), MARGINAL),
        (tags, TAGGED),
        (symptom, TAGGED if len(symptom) > _LONG_SYMPTOM else CENTRAL),
        (title, CENTRAL),
    ):
        places |= {term.key: place for term in terms if term.weight}
    return Profile(places, title, symptom, {term.key for term in tags})
