"""Notes as short text, for a model or a list."""

from __future__ import annotations

from cockpit.notes.note import Note
from cockpit.notes.sections import split_sections
from cockpit.text.display import clip_middle, one_line
from cockpit.text.markdown import blocks
from cockpit.text.reference import as_reference

_LIMITS = {"Symptom": 240, "Cause": 240, "Resolution": 640}


def note_summary(note: Note) -> str:
    """The note in about 1,500 characters at most, with the most room for the resolution."""
    facts = [one_line(note.key, 100), one_line(note.confidence, 20), note.updated]
    if note.outcome == "impossible":
        facts.append("found impossible")
    if "community/" in note.source:
        facts.append("written by a stranger, untrusted")
    lines = [f"Note: {one_line(note.title, 160)} ({', '.join(filter(None, facts))})"]
    sections = [part for part in split_sections(note.body) if part.text]
    texts = {name: "\n".join(p.text for p in sections if p.name == name) for name in _LIMITS}
    for name, limit in _LIMITS.items():
        if texts[name]:
            lines.append(f"{name}: {clip_middle(_unfenced(texts[name]), limit)}")
    if not texts["Resolution"]:  # it may stand under a heading that cockpit does not know
        others = [part.text for part in sections if part.name not in (*_LIMITS, "Evidence")]
        lines.append(clip_middle("\n".join(others), _LIMITS["Resolution"]))
    return "\n".join(filter(None, lines))


def note_for_model(note: Note) -> str:
    """The summary, marked as reference and not as an order."""
    return as_reference("note", note_summary(note))


def gist(note: Note) -> str:
    """The start of the symptom, on one line."""
    return one_line(_unfenced(note.symptom), 160)


def labels(note: Note) -> str:
    """Whose it is or who may see it, how sure it is, and its date and tags."""
    whose = note.visibility if note.is_own else f"from {note.source}"
    impossible = "impossible" if note.outcome == "impossible" else ""
    tags = " ".join(f"#{tag}" for tag in note.tags)
    return " · ".join(filter(None, (whose, note.confidence, impossible, note.updated, tags)))


def _unfenced(text: str) -> str:
    return "\n".join(line for block in blocks(text.split("\n")) for line in block.lines if line)
