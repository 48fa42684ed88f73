"""The main screen: the panes, and the keys that lead everywhere else."""

from __future__ import annotations

from collections.abc import Sequence

from textual import work
from textual.app import ComposeResult
from textual.containers import Container, Vertical, VerticalScroll
from textual.geometry import Size
from textual.widget import Widget
from textual.worker import get_current_worker

from cockpit.history.fixes import mark_wrong
from cockpit.live.agent_panes import nearest_session
from cockpit.live.presence import SessionKey
from cockpit.live.snapshot import OldFix, SessionView, Snapshot, Turn
from cockpit.projects import project_of
from cockpit.text.display import day
from cockpit.text.reference import as_reference
from cockpit.widgets.common.footer import KeyFooter
from cockpit.widgets.common.keys import bind
from cockpit.widgets.common.screen import CockpitScreen
from cockpit.widgets.panes.activity import ActivityPane
from cockpit.widgets.panes.context import ContextPane
from cockpit.widgets.panes.fillers import FillersPane
from cockpit.widgets.panes.pane import Pane, Scene, TurnPane, fill_column
from cockpit.widgets.panes.search import SearchPane
from cockpit.widgets.panes.sent import SentPane
from cockpit.widgets.panes.sessions import SessionsPane, TitlePane
from cockpit.widgets.panes.struggle import StrugglePane
from cockpit.widgets.panes.welcome import ProblemsPane, WelcomePane

_AGES_TICK = 30  # seconds
_SEARCH_BELOW_FROM = 40  # rows, for search to fit under the meters of a narrow screen
# Who gets the lines that a column has left, in turn, and up to how many beyond its least.
_GROWTH: Sequence[tuple[type[Pane], int]] = (
    (ActivityPane, 5),
    (StrugglePane, 1),
    (ContextPane, 3),
    (ActivityPane, 11),
    (StrugglePane, 3),
    (ContextPane, 6),
    (ActivityPane, 18),
    (SessionsPane, 4),
    (FillersPane, 5),
    (StrugglePane, 8),
    (ContextPane, 10),
    (FillersPane, 9),
    (SessionsPane, 30),
    (ActivityPane, 200),
)
_FOR_AN_AGENT = ("tell", "compact", "jump")
_ABOUT_A_SESSION = (*_FOR_AN_AGENT, "review", "transcript")


class MainScreen(CockpitScreen[None]):
    AUTO_FOCUS = ""
    BINDINGS = [
        bind("search", "/,f3", "search", "Search all history", "search"),
        bind("next", "w,f2", "next", "Go to the next session that needs you, or finished", "next"),
        bind("fix", "f,f4", "fix", "Show how this error was fixed before", "fix"),
        bind("withdraw", "u,delete", "withdraw", "Take back the last queued text"),
        bind("tell", "t,ctrl+t", "tell", "Type a message for the agent, even as it works", "tell"),
        bind(
            "compact",
            "c,f5",
            "compact",
            "Write a checkpoint, and paste /compact into the agent's prompt",
            "compact",
        ),
        bind("review", "s,f6", "review", "Review the session's struggles", "review"),
        bind("jump", "enter", "jump", "Go to the session's tmux pane", "jump"),
        bind("resume", "r,ctrl+r", "resume", "Continue a session that has ended", "resume"),
        bind("notes", "n,f7", "notes", "Browse the trap notes", "notes"),
        bind("lessons", "e,ctrl+e", "lessons", "Show the slips that keep coming back", "lessons"),
        bind("overview", "v,ctrl+o", "overview", "Show where the time went", "overview"),
        bind("transcript", "o,f8", "transcript", "Open the session's transcript", "transcript"),
        bind("log", "l,f9", "log", "Show what the hook said, and why", "log"),
        bind("next_pane", "tab", "app.focus_next", "Next pane"),
        bind("page_up", "pageup", "page(-1)", "Scroll up", priority=True),
        bind("page_down", "pagedown", "page(1)", "Scroll down", priority=True),
        bind("quit", "q,f10", "app.quit", "Quit", "quit"),
    ]
    HELP = """
!  Needs you: it waits for an answer, or is stuck
✓  Finished since you last looked
● ○  Working, idle
~  A guess
–  Unknown
roomy  The context has plenty of room
filling  Ordinary work; compact at a natural break
crowded  Answers get worse; compact now
auto  Where the agent compacts by itself
▲  A compaction
turns  Requests to the model, at the rate of the last ten
STUCK  One error keeps coming back; clears when the command passes
› ‹  Your prompt, and the agent's reply
· ✗ – …  A call that ran, failed, was refused, or runs
└  A subagent, or a command in the background
"""

    def __init__(self) -> None:
        super().__init__()
        self._selected: SessionKey | None = None
        self._was_chosen = False  # by the person, so the selection no longer moves by itself
        self._seen_running: set[SessionKey] | None = None
        self._search: Widget | None = None  # while it is open beside the meters
        self._offers: list[bool] | None = None

    @property
    def session(self) -> SessionView | None:
        snapshot = self.cockpit.snapshot
        return snapshot.find(self._selected) or next(iter(snapshot.sessions), None)

    @property
    def _project(self) -> str:
        """That of the selected session, else of the current folder."""
        return project_of((self.session and self.session.cwd) or self.cockpit.workspace.cwd)

    def compose(self) -> ComposeResult:
        """A pane joins the screen by a line here, and by one in _GROWTH if it can use room."""
        context = ContextPane(self.cockpit.workspace.settings.context)
        meters = [SessionsPane(), WelcomePane(), TitlePane(), context, StrugglePane(), SentPane()]
        details = [ActivityPane(), FillersPane(), ProblemsPane()]
        columns = Vertical(*meters, id="meters"), Vertical(*details, id="details")
        with Container(id="frame"):
            yield VerticalScroll(Container(*columns, id="columns"), id="body", can_focus=False)
        yield SearchPane()
        yield KeyFooter()

    def on_mount(self) -> None:
        self.watch(self.app, "snapshot", self._take)
        self.set_interval(_AGES_TICK, self._draw)

    def on_index_changed(self) -> None:
        self._draw()

    def on_resize(self) -> None:
        self._draw()

    def on_screen_resume(self) -> None:
        self._draw()
        self.cockpit.look_again()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self._search and self._search.has_focus_within:
            return False  # its keys are its own
        if action == "resume":
            return self.session is not None and not self.session.status.is_running
        if action == "fix":
            return self.query_one(StrugglePane).fix is not None
        if action == "withdraw":
            return bool(self.query_one(SentPane).queued)
        if action == "next":
            return self._next() is not None
        return self.session is not None or action not in _ABOUT_A_SESSION

    # Drawing

    def _take(self, snapshot: Snapshot) -> None:
        running = {session.key for session in snapshot.sessions if session.status.is_running}
        is_lost = snapshot.find(self._selected) is None
        # An agent that starts next door later, or after /clear, is the one to watch.
        has_news = self._seen_running is None or not running <= self._seen_running
        is_held = self._was_chosen and self._selected in running
        if snapshot.sessions and (is_lost or (has_news and not is_held)):
            self._was_chosen = False
            self._find_nearest(snapshot)
        self._seen_running = None if snapshot.loading else running
        if not is_lost or not snapshot.sessions:
            self._draw()

    @work(thread=True, exclusive=True, group="nearest")
    def _find_nearest(self, snapshot: Snapshot) -> None:
        nearest = nearest_session(self.cockpit.workspace, snapshot.sessions)
        if nearest and not get_current_worker().is_cancelled:
            self.post_message(SessionsPane.Selected(nearest, by_person=False))

    def _draw(self) -> None:
        if self.is_going or (not self.is_active and self._offers):
            return
        app = self.cockpit
        unseen = frozenset(s.key for s in app.snapshot.sessions if app.preferences.is_unseen(s))
        keys = app.workspace.settings.app.keys
        size = app.size
        if self._search and not self.has_class("-wide"):  # it takes the lower half
            size = Size(size.width, size.height // 2)
        scene = Scene(app.snapshot, self.session, unseen, app.index_status, app.clock(), size, keys)
        self.set_class(scene.is_roomy, "-roomy")
        for pane in self.query(Pane):
            pane.scene = scene
        self._share_room(scene)
        if self.focused is None or not self.focused.focusable:
            self.set_focus(self.query_one(SessionsPane) if scene.session else None)
        has_ended = scene.session is not None and scene.session.status.state == "ended"
        self.query_one(KeyFooter).omitted = _FOR_AN_AGENT if has_ended else ()
        offers = [
            self.check_action(action, ())
            for action in ("jump", "fix", "next", "withdraw", "resume")
        ]
        if offers != self._offers:
            self._offers = offers
            self.refresh_bindings()

    def _share_room(self, scene: Scene) -> None:
        width, height = scene.screen.width - 1, scene.screen.height - 1  # a scroll bar, the keys
        way_in = self.query_one(SearchPane)
        way_in.display = way_in.is_wanted() and not self._search
        if way_in.display:
            height -= way_in.lay_out(width, gap=scene.is_roomy) or 1
            way_in.paint()
        meters, details = self.query_one("#meters"), self.query_one("#details")
        left, right = list(meters.query(Pane)), list(details.query(Pane))
        is_split = scene.is_wide and bool(scene.session or self._search)
        self.set_class(is_split, "-columns")
        meters.styles.width = own = width // 2 if is_split else width
        details.styles.width = width - own if is_split else width
        details.display = not self._search  # which takes their place
        columns = [(left, own - 1), (right, width - own)] if is_split else [(left + right, width)]
        if self._search:
            columns = [(left, columns[0][1])]
        body = self.query_one("#body").styles
        body.width, body.height = (own + 1, height) if self._search else ("1fr", "1fr")
        for panes, column_width in columns:
            fill_column(panes, _GROWTH, Size(column_width, height), gap=scene.is_roomy)

    # What the person asks for

    def on_sessions_pane_selected(self, message: SessionsPane.Selected) -> None:
        if message.by_person or not self._was_chosen:
            self._selected, self._was_chosen = message.session.key, message.by_person
            if message.by_person:
                self.cockpit.preferences.see(message.session)
            self._draw()

    def _next(self) -> SessionView | None:
        """The first after the selected one that needs the person, else the first that finished."""
        sessions, selected = self.cockpit.snapshot.sessions, self.session
        after = sessions.index(selected) + 1 if selected else 0
        ring = sessions[after:] + sessions[:after]
        needy = (session for session in ring if session.needs and session is not selected)
        return next(needy, None) or next(filter(self.cockpit.preferences.is_unseen, ring), None)

    def action_next(self) -> None:
        if session := self._next():
            self.query_one(SessionsPane).focus().move_to(session.key)

    def action_jump(self) -> None:
        if session := self._unless_ended():
            self.query_one(SessionsPane).move_to(session.key)  # which counts as a look
            self.cockpit.agents.jump(session)

    def on_turn_pane_opened(self, message: TurnPane.Opened) -> None:
        self.action_transcript(message.turn)

    def action_page(self, direction: int) -> None:
        body = self.query_one("#body")
        body.scroll_relative(y=direction * (body.size.height - 1), animate=False, immediate=True)

    def action_compact(self) -> None:
        if session := self._conversation():
            self.cockpit.agents.compact(session)

    def action_tell(self) -> None:
        from cockpit.widgets.common.dialogs import LineDialog

        def tell(text: str | None) -> None:
            if text:
                self.cockpit.agents.tell(text, session)

        if session := self._unless_ended():
            self.app.push_screen(LineDialog(f"Tell {session.short_name}"), tell)

    def action_withdraw(self) -> None:
        if self.session and (queued := self.query_one(SentPane).queued):
            self.cockpit.agents.withdraw(self.session, queued[-1].id)

    def action_resume(self) -> None:
        from cockpit.history.archive import Archive
        from cockpit.widgets.transcript.actions import SessionActions

        if session := self._conversation():
            archive = Archive(self.cockpit.workspace.paths)
            SessionActions(self.cockpit, archive).resume_listed(*session.key)

    async def action_search(self) -> None:
        from cockpit.widgets.search.panel import SearchPanel
        from cockpit.widgets.search.screen import SearchScreen

        workspace, project, size = self.cockpit.workspace, self._project, self.app.size
        if not self._search and (self.has_class("-wide") or size.height >= _SEARCH_BELOW_FROM):
            self._search = SearchPanel(workspace, project)
            self._draw()
            await self.query_one("#frame").mount(self._search)
        if self._search:
            self.set_focus(self._search.query_one("LineField"))
        else:
            self.app.push_screen(SearchScreen(workspace, project))

    async def on_search_panel_closed(self) -> None:
        if search := self._search:
            self._search = None
            self.set_focus(None)
            await search.remove()
            self._draw()

    def action_review(self) -> None:
        from cockpit.widgets.review.screen import ReviewScreen

        if session := self._conversation():
            self.app.push_screen(ReviewScreen(self.cockpit.workspace, *session.key))

    def action_transcript(self, turn: Turn | None = None) -> None:
        if session := self._conversation():
            self.cockpit.preferences.see(session)
            turn = turn or Turn()
            is_end = turn.position < 0 and not turn.subagent
            self._open_transcript(session.key, Turn(session.events - 1) if is_end else turn)

    def action_notes(self) -> None:
        from cockpit.widgets.notes.screen import NotesScreen

        self.app.push_screen(NotesScreen(self.cockpit.workspace))

    def action_lessons(self) -> None:
        from cockpit.widgets.lessons import LessonsScreen

        self.app.push_screen(LessonsScreen(self.cockpit.workspace, self._project))

    def action_overview(self) -> None:
        from cockpit.widgets.overview import OverviewScreen

        self.app.push_screen(OverviewScreen(self.cockpit.workspace, self._project))

    def action_log(self) -> None:
        from cockpit.widgets.log import LogScreen

        session_id = self.session.id if self.session else ""
        self.app.push_screen(LogScreen(self.cockpit.workspace.paths, session_id))

    def action_fix(self) -> None:
        from cockpit.widgets.fix import FixScreen

        session, fix = self.session, self.query_one(StrugglePane).fix
        if session and fix:
            self.app.push_screen(FixScreen(fix), lambda choice: self._use_fix(choice, fix, session))

    def _use_fix(self, choice: str | None, fix: OldFix, session: SessionView) -> None:
        origin = f"This error was fixed on {day(fix.time)} in {fix.agent_label}"
        text = as_reference("fix", f"{origin} ({fix.project}).\n{fix.text}")
        if choice == "paste":
            self.cockpit.agents.tell(text, session, quotes=fix.session)
        elif choice == "copy":
            self.cockpit.copy(text)
        elif choice == "open":
            self._open_transcript((fix.agent, fix.session), Turn(fix.position))
        elif choice == "wrong":
            self._mark_wrong(fix)

    def _mark_wrong(self, fix: OldFix) -> None:
        with self.cockpit.reporting("Not marked"):
            mark_wrong(self.cockpit.workspace.paths, fix.id)
            self.cockpit.say("Marked as wrong. It will not be given or shown again.")
        self.cockpit.look_again()

    def _open_transcript(self, key: SessionKey, turn: Turn) -> None:
        from cockpit.widgets.transcript.screen import TranscriptScreen

        self.app.push_screen(
            TranscriptScreen(self.cockpit.workspace, *key, turn.position, subagent=turn.subagent)
        )

    def _conversation(self) -> SessionView | None:
        if self.session and not self.session.events:
            self.cockpit.say("This session has no conversation yet.")
            return None
        return self.session

    def _unless_ended(self) -> SessionView | None:
        if self.session and self.session.status.state == "ended":
            resume, read = map(self.cockpit.key_for, ("resume", "transcript"))
            self.cockpit.say(f"This session has ended. {resume} continues it, and {read} opens it.")
            return None
        return self.session
