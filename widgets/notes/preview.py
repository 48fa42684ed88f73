"""A note, drawn for reading. Its text is never taken as markup."""

from __future__ import annotations

from collections.abc import Iterator

from textual.content import Content

from cockpit.notes.note import Note
from cockpit.notes.render import labels
from cockpit.notes.sections import split_sections
from cockpit.text.display import clip_middle, inert
from cockpit.text.markdown import blocks
from cockpit.widgets.common.lines import BLANK, diff_line, muted

_SHOWN_LIMIT = 20_000


def note_row(note: Note) -> Content:
    whose = note.visibility if note.is_own else f"from {note.source}"
    about = " ".join([f"  {whose}", *(f"#{tag}" for tag in note.tags)])
    return Content.assemble(note.title, "\n", (about, "dim"))


def note_content(note: Note) -> Content:
    lines = [Content.styled(note.title, "bold"), muted(labels(note))]
    if note.confined_to:
        lines.append(muted(f"for sessions in {note.project}"))
    for section in split_sections(inert(clip_middle(note.body, _SHOWN_LIMIT))):
        if section.text:
            lines.append(BLANK)
            if section.heading:
                lines.append(Content.styled(section.heading.lstrip("# "), "bold $text-primary"))
            lines += _text_lines(section.text)
    return Content("\n").join(lines)


def _text_lines(text: str) -> Iterator[Content]:
    for block in blocks(text.split("\n")):
        yield from map(diff_line if block.language == "diff" else Content, block.lines)
