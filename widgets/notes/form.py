"""The fields of a note."""

from __future__ import annotations

from typing import Any

from textual.app import ComposeResult
from textual.containers import VerticalGroup, VerticalScroll
from textual.widgets import Checkbox, Input, Label, TextArea

from cockpit.notes.note import Note
from cockpit.notes.reading import split_tags
from cockpit.notes.sections import section_text
from cockpit.notes.writing import Contents
from cockpit.text.display import inert
from cockpit.widgets.common.field import LineField

_SECTIONS = {
    "Symptom": "What one sees. Quote the exact error.",
    "Cause": "Why does it happen?",
    "Resolution": "What fixes it?",
    "Evidence": "Links, and what did not work.",
}


class _Tick(Checkbox):
    """Textual's own shows an X either way, and tells by colour alone."""

    BUTTON_LEFT, BUTTON_INNER, BUTTON_RIGHT = "", "[ ]", ""

    def watch_value(self) -> None:
        self.BUTTON_INNER = "[x]" if self.value else "[ ]"
        super().watch_value()


class NoteForm(VerticalScroll, can_focus=False):
    DEFAULT_CSS = """
    NoteForm {
        padding: 0 1;
        Label { color: $text-primary; text-style: bold; }
        TextArea { height: auto; min-height: 2; max-height: 8; padding: 0; }
        Checkbox { width: 100%; background: $background; }
        Checkbox > .toggle--button { color: $foreground; background: $background; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self._filled: dict[str, Any] = {}

    def compose(self) -> ComposeResult:
        yield Label("Title")
        yield LineField(placeholder="One line that names the trap", id="title")
        yield from map(_section, ("Symptom", "Cause", "Resolution"))
        yield Label("Tags")
        yield LineField(placeholder="With commas between", id="tags")
        yield _Tick("Public: anyone could hit this", compact=True)
        yield _section("Evidence")

    def fill(self, note: Note) -> None:
        for name, value in (("title", note.title), ("tags", ", ".join(note.tags))):
            field = self.query_one(f"#{name}", Input)
            field.value = value
            field.cursor_position = 0
        for name in _SECTIONS:
            self.query_one(f"#{name.lower()}", TextArea).text = inert(section_text(note.body, name))
        self.query_one(Checkbox).value = note.visibility == "public"
        self._filled = self._values()

    def changes(self) -> Contents:
        """Only what the person changed, so that all else stays as it was written."""
        values = self._values().items()
        return Contents(
            **{name: value for name, value in values if value != self._filled.get(name)}
        )

    def _values(self) -> dict[str, Any]:
        return {
            "title": self.query_one("#title", Input).value.strip(),
            "tags": split_tags(self.query_one("#tags", Input).value + ","),
            "visibility": "public" if self.query_one(Checkbox).value else "private",
            **{str(area.id): area.text for area in self.query(TextArea)},
        }


def _section(name: str) -> VerticalGroup:
    area = TextArea(placeholder=_SECTIONS[name], id=name.lower(), compact=True)
    area.highlight_cursor_line = False
    return VerticalGroup(Label(name), area)
