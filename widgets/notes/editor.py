"""Write a note, and see what it would do before it is saved."""

from __future__ import annotations

from collections.abc import Callable

from textual import on, work
from textual.app import ComposeResult, SuspendNotSupported
from textual.content import Content
from textual.timer import Timer
from textual.widgets import Checkbox, Input, OptionList, Static, TextArea
from textual.worker import get_current_worker

from cockpit.analysis.struggle.episodes import Episode
from cockpit.errors import CockpitError
from cockpit.history.archive import Archive
from cockpit.history.database import FILE_ERRORS
from cockpit.notes.checks import Checker, Finding
from cockpit.notes.draft import draft_note
from cockpit.notes.external_editor import edit_text
from cockpit.notes.library import Library
from cockpit.notes.note import Note
from cockpit.notes.reading import parse_note
from cockpit.notes.writing import Contents, changed_text, new_text
from cockpit.projects import project_of
from cockpit.text.display import one_line
from cockpit.widgets.common.footer import KeyFooter
from cockpit.widgets.common.keys import bind
from cockpit.widgets.common.lines import MUTED, NOTICE
from cockpit.widgets.common.parts import Choices
from cockpit.widgets.common.screen import CockpitScreen
from cockpit.widgets.notes.form import NoteForm
from cockpit.workspace import Workspace

_TYPING_PAUSE = 0.3


class NoteEditor(CockpitScreen[Note | None]):
    """Edits one note, and closes with the saved note or with None."""

    HELP = """
✓ !  What the note would do. It fires on a quotation of its symptom, or on two rare words.
Public  Can be published, and reaches every project's sessions.
Secrets  Are redacted when the note is saved.
"""
    AUTO_FOCUS, FIRST_FIELD = "", "#title"
    DEFAULT_CSS = """
    NoteEditor {
        NoteForm { height: 1fr; }
        #checks { padding: 0 1; border-top: solid $panel; }
        &.-short #checks { max-height: 3; }
        &.-short Choices { max-height: 1; }
    }
    """
    BINDINGS = [
        bind("draft.save", "ctrl+s,f2", "save", "Save the note", "save"),
        bind("draft.update", "ctrl+t,f3", "update", "Add it to the similar note", "update"),
        bind("draft.next", "tab,enter", "app.focus_next", "Go to the next field"),
        bind("draft.cancel", "escape", "cancel", "Leave without saving", "cancel"),
        bind("draft.editor", "ctrl+o,f4", "editor", "Edit the file in $EDITOR", "$EDITOR"),
    ]

    def __init__(self, workspace: Workspace, note: Note | None = None, text: str = "") -> None:
        """To change a note, give it with the text of its file."""
        super().__init__()
        self._workspace = workspace
        self._library = Library(workspace)
        self._note = note
        self._first_text = self._text = text  # the form holds the changes to `_text`
        self._error = ""
        self._checker: Checker | None = None
        self._similar: list[Note] = []
        self._pause: Timer | None = None
        self._unmended = ""  # what came back from $EDITOR, if it was no note
        self._may_discard = self._is_saving = False

    def compose(self) -> ComposeResult:
        yield NoteForm()
        yield Static("Checking…", id="checks")
        yield Choices()
        yield KeyFooter()

    def on_mount(self) -> None:
        self.query_one(OptionList).display = False
        self._first_text = self._first_text or self._new_text()
        self._take(self._first_text)
        # AUTO_FOCUS would scroll the field to the middle, and the title out of sight.
        self.set_focus(field := self.query_one(self.FIRST_FIELD), scroll_visible=False)
        self.call_after_refresh(field.scroll_visible, animate=False)

    def _new_text(self) -> str:
        return new_text(Contents())

    def _take(self, text: str) -> None:
        try:
            self.query_one(NoteForm).fill(parse_note(text, untitled=True))
        except CockpitError as error:
            self._unmended = text
            key = self.cockpit.key_for("draft.editor")
            self.cockpit.say(f"Not taken: {error}. {key} opens it again.", problem=True)
        else:
            self._text, self._unmended = text, ""
            self._changed()

    @on(Input.Changed)
    @on(TextArea.Changed)
    @on(Checkbox.Changed)
    def _changed(self) -> None:
        self._may_discard = False
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(
            _TYPING_PAUSE, lambda: self._check(self._text, self.query_one(NoteForm).changes())
        )

    @work(thread=True, exclusive=True, group="check")
    def _check(self, text: str, changes: Contents) -> None:
        try:
            path = self._note.path if self._note else ""
            note = parse_note(changed_text(text, changes), path, untitled=True)
            if self._checker is None:
                self._checker = Checker(self._workspace)
            checks = self._checker.check(note, self._error)
            findings, similar = checks.findings(note), checks.similar
        except FILE_ERRORS as error:
            findings, similar = [Finding(False, one_line(f"Not checked: {error}"))], []
        if not get_current_worker().is_cancelled:
            self.call_later(self._show_checks, findings, similar)

    def _show_checks(self, findings: list[Finding], similar: list[Note]) -> None:
        if similar:
            offer = f" ({self.cockpit.key_for('draft.update')} updates it instead)"
            findings = [*findings, Finding(False, f"Like this note{'' if self._note else offer}:")]
        if self.has_class("-short"):
            findings = [finding for finding in findings if not finding.is_good] or findings
        lines = (Content.styled(str(f), MUTED if f.is_good else NOTICE) for f in findings)
        self.query_one("#checks", Static).update(Content("\n").join(lines))
        if similar != self._similar:
            self._similar = similar
            options = self.query_one(OptionList)
            options.set_options(Content(note.title) for note in similar)
            options.display, options.highlighted = bool(similar), 0
            self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "update" or bool(self._similar and not self._note)

    def action_save(self) -> None:
        if note := self._note:
            self._save(lambda text: self._library.replace_text(note, text, was=self._first_text))
        else:
            self._save(self._library.add_text)

    @on(OptionList.OptionSelected)
    def action_update(self) -> None:
        if self._similar and not self._note:
            other = self._similar[self.query_one(OptionList).highlighted or 0]
            self._save(lambda text: self._library.merge(parse_note(text, untitled=True), other.key))

    def _save(self, store: Callable[[str], Note]) -> None:
        def save(text: str, changes: Contents) -> None:
            try:
                note = store(changed_text(text, changes))
            except FILE_ERRORS as error:
                self._is_saving = False
                self.cockpit.say(f"Not saved: {error}.", problem=True)
            else:
                self.cockpit.say(f'Saved "{one_line(note.title, 60)}".')
                self.call_later(self._close, note)

        if not self._is_saving:
            self._is_saving = True
            changes = self.query_one(NoteForm).changes()
            self.run_worker(lambda: save(self._text, changes), group="save", thread=True)

    def _close(self, note: Note) -> None:
        if self.is_active:
            self.dismiss(note)

    def action_editor(self) -> None:
        try:
            text = self._unmended or changed_text(self._text, self.query_one(NoteForm).changes())
            with self.app.suspend():
                edited = self._edited(text)
        except SuspendNotSupported:
            self.cockpit.say("This terminal cannot be handed to an editor.", problem=True)
        except CockpitError as error:
            self.cockpit.say(f"{error}.", problem=True)
        else:
            self._take(edited)

    def _edited(self, text: str) -> str:
        try:
            return edit_text(self._workspace.paths, text)
        except FILE_ERRORS as error:  # caught here, or the app would stay suspended
            self.cockpit.say(f"{error}.", problem=True)
            return text

    def action_cancel(self) -> None:
        if self.may_close():
            self.dismiss(None)

    def may_close(self) -> bool:
        is_changed = self.query_one(NoteForm).changes() != Contents()
        if self._may_discard or not (
            is_changed or self._unmended or self._text != self._first_text
        ):
            return True
        self._may_discard = True
        save = self.cockpit.key_for("draft.save")
        self.cockpit.say(f"Not saved. {save} saves the note, and this key again discards it.")
        return False


class AgentNoteScreen(NoteEditor):
    """The note that an agent has saved, for the person to keep or discard."""

    BINDINGS = [
        bind("draft.discard", "ctrl+r,f8", "discard", "Delete the agent's note", "discard"),
    ]

    def __init__(self, workspace: Workspace, note: Note, text: str, error: str) -> None:
        super().__init__(workspace, note, text)
        self._error = error

    def compose(self) -> ComposeResult:
        keep, discard = map(self.cockpit.key_for, ("draft.save", "draft.discard"))
        heading = f" The agent's note: {keep} keeps it, {discard} discards it"
        yield Static(Content.styled(heading, "bold"))
        yield from super().compose()

    def action_discard(self) -> None:
        with self.cockpit.reporting("Not discarded"):
            if self._note:
                self._library.delete(self._note)
            self.cockpit.say("Discarded the agent's note.")
            self.dismiss(None)


class DraftScreen(NoteEditor):
    """A note drafted from a struggle, with the cursor where the cause goes."""

    FIRST_FIELD = "#cause"

    def __init__(self, workspace: Workspace, agent: str, session_id: str, episode: Episode) -> None:
        super().__init__(workspace)
        self._agent, self._session_id, self._episode = agent, session_id, episode
        self._error = episode.error

    def _new_text(self) -> str:
        try:
            session = Archive(self._workspace.paths).get(self._agent, self._session_id)
        except FILE_ERRORS:
            session = None
        project = session.project if session else project_of(self._workspace.cwd)
        return new_text(draft_note(self._episode, self._agent, self._session_id, project))
