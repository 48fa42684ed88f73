"""Search: a query, one result for each session or note, and a preview."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace
from textual import on
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import Static

from cockpit.history.archive import Archive
from cockpit.history.background import IndexStatus
from cockpit.history.reader import Changes
from cockpit.notes.note import Note
from cockpit.projects import project_name
from cockpit.search.lookup import FIRST_RESULTS, Lookup, Outcome, Request
from cockpit.search.notes import note_text
from cockpit.search.results import Found
from cockpit.text.display import one_line
from cockpit.text.reference import as_reference
from cockpit.widgets.common.field import LineField
from cockpit.widgets.common.lines import MUTED
from cockpit.widgets.common.parts import Caption
from cockpit.widgets.common.screen import CockpitNode
from cockpit.widgets.faults import record_fault
from cockpit.widgets.search.keys import BINDINGS, HELP
from cockpit.widgets.search.preview import Preview, spots
from cockpit.widgets.search.results import ResultList
from cockpit.widgets.search.status import filter_hint, status_line, why_empty
from cockpit.widgets.transcript.actions import Place, SessionActions
from cockpit.widgets.transcript.screen import TranscriptScreen
from cockpit.workspace import Workspace

_BESIDE_FROM = 100  # columns, for the preview to stand beside the results
_PREVIEW_FROM = 13  # rows, where it has to go below them
_HINT_FROM = 19
_STALE_SECONDS = 0.5  # that the results may stand still while one types on
_REFRESH_SECONDS = 1  # between looks at whether history has changed


class SearchPanel(Vertical, CockpitNode):
    BINDINGS = BINDINGS
    HELP = HELP
    DEFAULT_CSS = """
    SearchPanel {
        #query { height: 1; padding: 0 1; background: $surface; }
        #prompt { width: 2; color: $text-primary; text-style: bold; }
        #scope { width: 0; height: 1; margin-left: 1; }
        LineField, LineField:focus { width: 1fr; background: $surface; background-tint: 0%; }
        #status, #hint { height: 1; padding: 0 1; text-wrap: nowrap; }
        #hint { background: $surface; }
        #empty { display: none; height: 1fr; padding: 0 1; }
        #found, ResultList, Preview { height: 1fr; }

        &.-wide #found { layout: horizontal; }
        &.-wide ResultList { width: 45%; max-width: 90; }
        &.-short #hint, &.-flat Preview, &.-empty #found { display: none; }
        &.-empty #empty { display: block; }
    }
    """

    class Closed(Message):
        pass

    def __init__(self, workspace: Workspace, project: str) -> None:
        """`project` is the root of the one that Tab narrows to."""
        super().__init__()
        self._workspace, self._project = workspace, project
        self._archive = Archive(workspace.paths)
        self._changes = Changes(self._archive)
        self._lookup = Lookup(workspace)
        self._wanted = Request()
        self._outcome: Outcome | None = None
        self._index = IndexStatus()  # as last drawn
        self._is_searching = False
        self._owed: Callable[[], None] | None = None  # asked for before its answer came
        self._preview = Preview(self._archive)

    @property
    def _results(self) -> ResultList:
        return self.query_one(ResultList)

    def compose(self) -> ComposeResult:
        with Horizontal(id="query"):
            yield Static("/", id="prompt")
            yield LineField(placeholder="Search")
            yield Caption(id="scope")
        yield Caption(id="status")
        yield Caption(id="empty")
        with Container(id="found"):
            yield ResultList(self.cockpit.clock)
            yield self._preview
        yield Caption(id="hint")

    def on_mount(self) -> None:
        if not self.cockpit.indexer.status.running:
            self.cockpit.indexer.start()
        self.set_interval(_REFRESH_SECONDS, self._keep_up)
        self._ask()

    def on_descendant_focus(self) -> None:
        """The person is back, perhaps from writing a note."""
        if self._outcome:
            self._ask_again()

    def on_resize(self) -> None:
        width, height = self.size
        self.set_class(width >= _BESIDE_FROM, "-wide")
        self.set_class(height < _HINT_FROM, "-short")
        self.set_class(width < _BESIDE_FROM and height < _PREVIEW_FROM, "-flat")
        self._draw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action != "use" or not self._is_answered():
            return True
        item = self._results.item
        return bool(item) and not (isinstance(item, Note) and parameters[0] in ("resume", "export"))

    def _is_answered(self) -> bool:
        typed = replace(self._wanted, text=self.query_one(LineField).value)
        return self._outcome is not None and self._outcome.request.is_same_search(typed)

    # Searching

    @on(LineField.Changed)
    def _take_text(self) -> None:
        if (text := self.query_one(LineField).value) != self._wanted.text:
            self._ask(text=text, limit=FIRST_RESULTS)

    def on_index_changed(self) -> None:
        if not self.cockpit.indexer.status.running:
            self._ask_again()
        self._draw()

    def _keep_up(self) -> None:
        if self._index != self.cockpit.indexer.status:  # the app is silent about a repeated end
            self.on_index_changed()
        elif self.screen.is_active and not self._is_searching and self._changes.have_come():
            self._ask_again()

    def _ask_again(self) -> None:
        if self.screen.is_active:
            self._ask(edition=self._wanted.edition + 1)

    def _ask(self, **changes: Any) -> None:
        self._wanted = replace(self._wanted, **changes)
        if not (self._is_searching or self.is_going):
            self._is_searching = True
            self.run_worker(self._search(), group="search")

    async def _search(self) -> None:
        """One search at a time, and always the latest: so answers cannot overtake one another."""
        shown = time.monotonic()
        while not self._outcome or self._outcome.request != self._wanted:
            outcome = await asyncio.to_thread(self._answer, self._wanted)
            # Painting an answer that is out of date would hold up the letters that came since.
            if (
                outcome.request.is_same_search(self._wanted)
                or time.monotonic() - shown > _STALE_SECONDS
            ):
                self._take(outcome)
                shown = time.monotonic()
        self._is_searching = False

    def _answer(self, request: Request) -> Outcome:
        try:
            return self._lookup.answer(request)
        except Exception as error:  # the next query may well work
            return Outcome(request, problem=record_fault(self._workspace.paths, error))

    def _take(self, outcome: Outcome) -> None:
        before, self._outcome = self._outcome, outcome
        if outcome.is_damaged and not (before and before.is_damaged):
            self.cockpit.indexer.start()
        is_same = before is not None and before.request.is_same_search(outcome.request)
        self._results.show(outcome.items, outcome.matcher, keep_cursor=is_same)
        self._draw()
        if self._owed and outcome.request.is_same_search(self._wanted):
            owed, self._owed = self._owed, None
            owed()

    def on_result_list_moved(self) -> None:
        if not (outcome := self._outcome):
            return
        item = self._results.item
        self._preview.show(item, outcome.transcript_of(item), outcome.matcher)
        self.refresh_bindings()
        if outcome.has_more and outcome.request == self._wanted and self._results.is_end_near:
            self._ask(limit=2 * outcome.request.limit)

    def on_transcript_view_unreadable(self) -> None:
        self.cockpit.indexer.start()  # which repairs the archive

    # Drawing

    def _draw(self) -> None:
        self._index = index = self.cockpit.indexer.status
        outcome, width = self._outcome, self.size.width - 2
        is_all = self._wanted.project is None
        scope = "all" if is_all else one_line(project_name(self._project), max(6, width // 4))
        texts = {
            "scope": Content.styled(f"in {scope}", MUTED if is_all else "bold $text-primary"),
            "status": status_line(outcome, index, width),
            "hint": filter_hint(width),
        }
        if outcome and not outcome.items:
            texts["empty"] = why_empty(outcome, index, self.cockpit.key_for("search.scope"))
        # Textual can keep the automatic width of a text that changed during the first layout.
        self.query_one("#scope").styles.width = texts["scope"].cell_length
        self.set_class("empty" in texts, "-empty")
        for name, text in texts.items():
            self.query_one(f"#{name}", Caption).show(text)

    # What the person asks for

    def action_dismiss(self) -> None:
        self.post_message(self.Closed())

    def action_scope(self) -> None:
        project = self._project if self._wanted.project is None else None
        self._ask(project=project, limit=FIRST_RESULTS)
        self._draw()

    def action_move(self, steps: int, by_page: bool = False) -> None:
        self._results.move(steps * (self._results.page if by_page else 1))

    def action_scroll_preview(self, direction: int) -> None:
        self._preview.view.scroll_rows(direction * max(1, self._preview.size.height // 3))

    def on_result_list_opened(self) -> None:
        self._use("open")

    def action_use(self, how: str) -> None:
        """It is about the answer to what has been typed, which may not have come yet."""
        self._take_text()
        if self._is_answered():
            self._use(how)
        else:
            self._owed = partial(self._use, how)

    def _use(self, how: str) -> None:
        item = self._results.item
        if isinstance(item, Note):
            self._use_note(item, how)
        elif item and self._outcome:
            self._use_session(item, self._outcome, how)

    def _use_session(self, found: Found, outcome: Outcome, how: str) -> None:
        session, hits, matcher = found.session, spots(found), outcome.matcher
        if how == "open":
            where = (self._workspace, session.agent, session.id, hits[0].position)
            self.app.push_screen(TranscriptScreen(*where, matcher=matcher, hits=hits))
        else:
            actions = SessionActions(self.cockpit, self._archive)
            getattr(actions, how)(Place(session, hits[0], matcher))

    def _use_note(self, note: Note, how: str) -> None:
        if how == "open":
            from cockpit.widgets.notes.screen import NotesScreen

            self.app.push_screen(NotesScreen(self._workspace, note.key))
        elif how == "paste":
            self.cockpit.agents.tell(as_reference("note", note_text(note)))
        elif how == "copy":
            self.cockpit.copy(note_text(note), "the note")
