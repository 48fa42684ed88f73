"""Browse, search, edit and delete trap notes."""

from __future__ import annotations

from collections.abc import Callable

from textual import on, work
from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content
from textual.widgets import Input, OptionList, Static
from textual.worker import get_current_worker

from cockpit.history.archive import Archive, Session
from cockpit.history.database import FILE_ERRORS
from cockpit.notes.draft import linked_turn
from cockpit.notes.library import Library, require_own
from cockpit.notes.note import Note
from cockpit.notes.reading import read_note_text
from cockpit.notes.render import note_for_model
from cockpit.notes.search import search
from cockpit.text.display import one_line, plural
from cockpit.widgets.common.field import LineField
from cockpit.widgets.common.footer import KeyFooter
from cockpit.widgets.common.keys import bind
from cockpit.widgets.common.parts import Choices, Page
from cockpit.widgets.common.screen import CockpitScreen
from cockpit.widgets.notes.editor import NoteEditor
from cockpit.widgets.notes.preview import note_content, note_row
from cockpit.workspace import Workspace

_LISTED = 200
_REFRESH_SECONDS = 5


class NotesScreen(CockpitScreen[None]):
    HELP = """
Search  Words, "a phrase", tag:NAME, source:NAME and visibility:public.
private  Stays out of what is published.
from …  Caveat's or a subscription's, and so read-only.
"""
    AUTO_FOCUS = "OptionList"
    DEFAULT_CSS = """
    NotesScreen {
        Input { width: 1fr; margin: 0 1; }
        #status { padding: 0 1; color: $text-muted; }
        Choices { max-height: 40%; }
        Page { height: 1fr; border-top: solid $panel; }
        Page:focus { border-top: solid $primary; }
        &.-wide Container { layout: horizontal; }
        &.-wide Choices { width: 45%; height: 100%; max-height: 100%; }
        &.-wide Page { border-top: none; border-left: solid $panel; }
        &.-wide Page:focus { border-left: solid $primary; }
    }
    """
    BINDINGS = [
        bind("notes.search", "/,ctrl+f", "search", "Search the notes", "search"),
        bind("notes.edit", "e,f4", "edit", "Edit the note", "edit"),
        bind("notes.add", "a,f2", "add", "Write a new note", "add"),
        bind("notes.undo", "u,ctrl+z", "undo", "Bring back the deleted note", "undo"),
        bind("notes.delete", "d,delete", "delete", "Delete the note; press twice", "delete"),
        bind("notes.back", "escape,q", "back", "Clear the search, or go back", "back"),
        bind("notes.paste", "p,f3", "paste", "Tell an agent: paste it, or queue it", "tell"),
        bind("notes.copy", "y,f5", "copy", "Copy the note", "copy"),
        bind("notes.turn", "o,f6", "turn", "Open the turn that it came from", "open turn"),
        bind(
            "notes.read",
            "enter",
            "app.focus_next",
            "Go on to the list, or to the text",
            priority=True,
        ),
        bind("up", "up,k", "step(-1)", "Move up"),
        bind("down", "down,j", "step(1)", "Move down"),
    ]

    def __init__(self, workspace: Workspace, note_id: str | None = None) -> None:
        """`note_id` is the key or id of the note to start at."""
        super().__init__()
        self._workspace = workspace
        self._library = Library(workspace)
        self._wanted = note_id
        self._listed: list[Note] = []
        self._to_delete: Note | None = None
        self._deleted: list[tuple[Note, str]] = []

    @property
    def _note(self) -> Note | None:
        at = self.query_one(OptionList).highlighted
        return None if at is None else self._listed[at]

    def compose(self) -> ComposeResult:
        yield LineField(placeholder="Search notes")
        yield Static("Reading the notes…", id="status")
        with Container():
            yield Choices()
            with Page():
                yield Static(id="note")
        yield KeyFooter()

    def on_mount(self) -> None:
        self.set_interval(_REFRESH_SECONDS, lambda: self.is_active and self._reload())

    def on_screen_resume(self) -> None:
        self._reload()

    @on(Input.Changed)
    def _reload(self) -> None:
        self._load(self.query_one(Input).value, self._wanted)

    @work(thread=True, exclusive=True, group="load")
    def _load(self, query: str, wanted: str | None) -> None:
        try:
            notes = self._library.notes()
            found = search(notes, query)
            status = self._status(len(found), len(notes), len(self._library.problems()))
        except FILE_ERRORS as error:
            found, status = [], one_line(f"The notes cannot be shown: {error}", 300)
        listed = found[:_LISTED] + [n for n in found[_LISTED:] if wanted in (n.key, n.id)]
        if not get_current_worker().is_cancelled:
            self.call_later(self._show, query, listed, status)

    def _status(self, found: int, total: int, broken: int) -> str:
        if not total:
            add = self.cockpit.key_for("notes.add")
            status = f"No notes yet. Press {add} to write one, or draft one in a session's review."
        elif not found:
            status = "No note matches. Try fewer words."
        else:
            status = plural(total, "note") if found == total else f"{found:,} of {total:,} notes"
            status += f", {_LISTED} listed" * (found > _LISTED)
        return status + f" · {broken} skipped: see cockpit doctor" * bool(broken)

    def _show(self, query: str, listed: list[Note], status: str) -> None:
        if query != self.query_one(Input).value:
            return
        self.query_one("#status", Static).update(Content(status))
        options = self.query_one(OptionList)
        if listed != self._listed or self._wanted:
            is_typing = self.query_one(Input).has_focus
            wanted = self._wanted or (self._note and not is_typing and self._note.key)
            near = 0 if is_typing else min(options.highlighted or 0, len(listed) - 1)
            at = next((at for at, note in enumerate(listed) if wanted in (note.key, note.id)), near)
            self._listed, self._wanted = listed, None
            options.set_options(map(note_row, listed))
            options.highlighted = max(0, at) if listed else None
            self._preview()

    @on(OptionList.OptionHighlighted)
    def _preview(self) -> None:
        self._to_delete = None
        self.query_one("#note", Static).update(note_content(self._note) if self._note else "")
        self.query_one(Page).scroll_home(animate=False)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "undo":
            return bool(self._deleted)
        if action == "turn":
            return bool(self._listed and self._note and linked_turn(self._note))
        return bool(self._listed) or action not in ("edit", "delete", "paste", "copy")

    def action_search(self) -> None:
        self.query_one(Input).focus()

    def action_step(self, step: int) -> None:
        options = self.query_one(OptionList)
        options.action_cursor_down() if step > 0 else options.action_cursor_up()

    def action_back(self) -> None:
        field, options = self.query_one(Input), self.query_one(OptionList)
        if not options.has_focus:
            options.focus()
        elif field.value:
            field.clear()
        else:
            self.dismiss()

    def action_add(self) -> None:
        self._open_editor(None, "")

    def action_edit(self) -> None:
        def read(note: Note) -> None:
            text = read_note_text(require_own(note).path)
            self.call_later(self._open_editor, note, text)

        self._attempt(read, self._note)

    def _open_editor(self, note: Note | None, text: str) -> None:
        self.app.push_screen(NoteEditor(self._workspace, note, text), self._saved)

    def _saved(self, note: Note | None) -> None:
        if note:
            self._wanted = note.key
            self.query_one(Input).clear()
            self._reload()

    def action_delete(self) -> None:
        def delete(note: Note) -> None:
            self._deleted.append((note, self._library.delete(note)))
            self.cockpit.say(f"Deleted. {self.cockpit.key_for('notes.undo')} brings it back.")

        note = self._note
        if note and note.is_own and note != self._to_delete:
            self._to_delete = note
            key = self.cockpit.key_for("notes.delete")
            self.cockpit.say(f'Press {key} again to delete "{one_line(note.title, 60)}".')
        else:
            self._attempt(delete, note)

    def action_undo(self) -> None:
        note, text = self._deleted.pop()
        self._wanted = note.key
        self.app.clear_notifications()
        self._attempt(lambda _: self._library.restore(note, text), note)

    def action_copy(self) -> None:
        if self._note:
            self.cockpit.copy(f"# {self._note.title}\n\n{self._note.body.strip()}\n")

    def action_paste(self) -> None:
        if self._note:
            self.cockpit.agents.tell(note_for_model(self._note))

    def action_turn(self) -> None:
        def find(note: Note) -> None:
            session_id, position = linked_turn(note) or ("", 0)
            session = Archive(self._workspace.paths).find(session_id)
            self.call_later(self._open_turn, session, position)

        self._attempt(find, self._note)

    def _open_turn(self, session: Session, position: int) -> None:
        from cockpit.widgets.transcript.screen import TranscriptScreen

        self.app.push_screen(TranscriptScreen(self._workspace, session.agent, session.id, position))

    @work(thread=True, group="change")
    def _attempt(self, action: Callable[[Note], None], note: Note | None) -> None:
        try:
            if note:
                action(note)
        except FILE_ERRORS as error:
            self.cockpit.say(f"{error}.", problem=True)
        self.call_later(self._reload)
