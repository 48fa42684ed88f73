"""search_notes, record_note and update_note. Each docstring is what the model reads."""

from __future__ import annotations

from typing import Annotated, Any

from mcp.server.mcpserver import Context
from msgspec.structs import replace
from pydantic import BeforeValidator, Field, StringConstraints

from cockpit.errors import CockpitError
from cockpit.mcp.answers import ROOM, Page, answer, head, page_of
from cockpit.mcp.tool_context import ToolContext
from cockpit.notes.checks import Checker
from cockpit.notes.match import is_open_to
from cockpit.notes.note import Note, Visibility
from cockpit.notes.reading import split_tags
from cockpit.notes.render import note_summary
from cockpit.notes.search import search
from cockpit.notes.writing import Confidence, Contents, Outcome
from cockpit.text.display import one_line

_NOTES_A_PAGE = 3
_CHOOSING = (
    "public: a trap that anyone using that tool or library would hit. private: particular to this "
    "project, its code, people or systems. In doubt, private."
)

Tags = Annotated[
    tuple[str, ...], BeforeValidator(lambda tags: split_tags(tags) if type(tags) is str else tags)
]
# Not a pattern: some servers of local models refuse a schema whose pattern has no anchors.
Needed = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class NoteTools:
    def __init__(self, shared: ToolContext) -> None:
        self._shared = shared

    def search_notes(
        self,
        query: Annotated[str, Field(description="Words or an error; tag:NAME narrows.")] = "",
        id: Annotated[str, Field(description="Instead, read this one note whole.")] = "",
        page: Page = 1,
    ) -> str:
        """Search the user's notes on traps: the symptom, its cause and what resolved it."""
        if id:
            return _whole(self._get(id), page)
        found = search(self._shared.notes(), query)
        found.sort(key=lambda note: not is_open_to(self._shared.project, note.confined_to))
        body, more = page_of(found, page, _NOTES_A_PAGE, lambda note, _: note_summary(note))
        whole = "Pass a note's id to read all of it." if body else ""
        return answer("note", body, more, whole if found else "No note matches.")

    def record_note(
        self,
        context: Context[Any, Any],
        title: Annotated[Needed, Field(description="The trap in one line; name the tool.")],
        symptom: Annotated[Needed, Field(description="What was seen, with the exact error.")],
        resolution: Annotated[Needed, Field(description="What fixed it, or why nothing can.")],
        cause: str = "",
        evidence: Annotated[str, Field(description="Commands, versions or links.")] = "",
        tags: Tags = (),
        visibility: Annotated[Visibility, Field(description=_CHOOSING)] = "private",
        confidence: Confidence = "tentative",
        outcome: Outcome = "resolved",
    ) -> str:
        """Write down a trap that cost real effort, so that later sessions are warned of it.

        Search the notes first, and update one that covers it. Quote the exact error: that is what
        brings the note back. Make it public if anyone with that tool would hit the trap, private if
        it is particular to this project, and private in doubt.
        """
        caller = self._shared.caller(context)
        contents = Contents(
            title=title,
            symptom=symptom,
            cause=cause,
            resolution=resolution,
            evidence=evidence,
            tags=tags,
            visibility=visibility,
            confidence=confidence,
            outcome=outcome,
            project=self._shared.project if visibility == "private" else None,
            session=f"{caller.agent}/{caller.session}" if caller else None,
        )
        note = self._shared.library.add(contents)
        checks = Checker(self._shared.workspace).check(note)
        lines = [f"Saved the {note.visibility} note {note.key}."]
        if not checks.fires_on_own_error:
            lines.append("Its symptom is too general to bring it back: quote more of the error.")
        if similar := [one_line(x.key) for x in checks.similar if self._shared.may_see_note(x)]:
            lines.append(f"Similar: {', '.join(similar[:3])}.")
        return " ".join(lines)

    def update_note(
        self,
        id: str,
        title: str = "",
        symptom: str = "",
        cause: str = "",
        resolution: str = "",
        evidence: str = "",
        tags: Tags = (),
        visibility: Annotated[Visibility | None, Field(description=_CHOOSING)] = None,
        confidence: Confidence | None = None,
        outcome: Outcome | None = None,
    ) -> str:
        """Correct or extend a note. Each part that is given replaces the old one; the rest stay."""
        note = self._get(id)
        contents = Contents(
            title=title or None,
            symptom=symptom or None,
            cause=cause or None,
            resolution=resolution or None,
            evidence=evidence or None,
            tags=tags or None,
            visibility=visibility,
            confidence=confidence,
            outcome=outcome,
        )
        if contents == Contents():
            raise CockpitError("give at least one part of the note to change")
        if visibility == "private" and note.visibility == "public" and not note.project:
            contents = replace(contents, project=self._shared.project)
        updated = self._shared.library.update(note.key, contents)
        return f"Updated the {updated.visibility} note {one_line(updated.key)}."

    def _get(self, name: str) -> Note:
        """The note of this whole name, so that no error lists notes that the caller may not see."""
        named = [note for note in self._shared.notes() if name.strip() in (note.key, note.id)]
        if not named:
            raise CockpitError(f"there is no note {name!r}; search_notes finds its id")
        return named[0]


def _whole(note: Note, page: int) -> str:
    first_line = head(note_summary(note).partition("\n")[0], 600)
    room, rest = ROOM - len(first_line.encode()), note.body.strip()
    for _ in range(page - 1):
        rest = rest[len(head(rest, room)) :]
    shown = head(rest, room)
    more = f"More: ask again with page={page + 1}." if shown != rest else ""
    return answer("note", f"{first_line}\n{shown}", more)
