"""The main screen: the panes, and the keys that lead everywhere else."""

from __future__ import annotations

from textual import work
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.worker import get_current_worker

from cockpit.live.panes import nearest_session
from cockpit.live.presence import SessionKey
from cockpit.live.snapshot import OldFix, SessionView, Snapshot
from cockpit.projects import project_of
from cockpit.text.display import day
from cockpit.text.reference import as_reference
from cockpit.widgets.common.footer import KeyFooter
from cockpit.widgets.common.keys import bind
from cockpit.widgets.common.screen import CockpitScreen
from cockpit.widgets.panes.context import ContextPane
from cockpit.widgets.panes.fillers import FillersPane
from cockpit.widgets.panes.pane import Pane, Scene, TurnPane
from cockpit.widgets.panes.search import SearchPane
from cockpit.widgets.panes.sessions import SessionsPane
from cockpit.widgets.panes.struggle import StrugglePane
from cockpit.widgets.panes.teams import TeamsPane
from cockpit.widgets.panes.tools import ToolsPane
from cockpit.widgets.panes.welcome import ProblemsPane, WelcomePane

_ROOMY_FROM = 28  # rows; with these, there is a blank line between panes
_AGES_TICK = 15  # seconds


class MainScreen(CockpitScreen[None]):
    AUTO_FOCUS = ""
    BINDINGS = [
        bind("search", "/,f3", "search", "Search all history", "search"),
        bind("fix", "f,f4", "fix", "Show how this error was fixed before", "fix"),
        bind(
            "compact",
            "c,f5",
            "compact",
            "Write a checkpoint, and paste /compact into the agent's prompt",
            "compact",
        ),
        bind("review", "s,f6", "review", "Review the session's struggles", "review"),
        bind("jump", "enter", "jump", "Go to the session's tmux pane", "jump"),
        bind("notes", "n,f7", "notes", "Browse the trap notes", "notes"),
        bind("transcript", "o,f8", "transcript", "Open the session's transcript", "transcript"),
        bind("log", "l,f9", "log", "Show what the hook said, and why", "log"),
        bind("next_pane", "tab", "app.focus_next", "Next pane"),
        bind("page_up", "pageup", "page(-1)", "Scroll up", priority=True),
        bind("page_down", "pagedown", "page(1)", "Scroll down", priority=True),
        bind("quit", "q,f10", "app.quit", "Quit", "quit"),
    ]
    HELP = """
!  Needs you: it waits for an answer, or is stuck
● ○  Working, idle
~  A guess
–  Unknown
peak  The context has plenty of room
declining  Ordinary work; compact at a natural break
collapse  Answers get worse; compact now
auto  Where the agent compacts by itself
▲  A compaction
turns  Requests to the model, at the rate of the last ten
STUCK  One error keeps coming back; clears when the command passes
"""

    def __init__(self) -> None:
        super().__init__()
        self._selected: SessionKey | None = None
        self._was_chosen = False  # by the person, so the selection no longer moves by itself
        self._seen_running: set[SessionKey] | None = None
        self._offers: tuple[bool, bool] | None = None

    @property
    def session(self) -> SessionView | None:
        snapshot = self.cockpit.snapshot
        return snapshot.find(self._selected) or next(iter(snapshot.sessions), None)

    def compose(self) -> ComposeResult:
        with VerticalScroll(id="body", can_focus=False):
            yield SessionsPane()
            yield WelcomePane()
            with Vertical(id="columns"):
                yield ContextPane(self.cockpit.workspace.settings.context)
                yield Vertical(ToolsPane(), StrugglePane(), FillersPane())
            yield TeamsPane()
            yield ProblemsPane()
        yield SearchPane()
        yield KeyFooter()

    def on_mount(self) -> None:
        self.watch(self.app, "snapshot", self._take)
        self.watch(self.app, "index_status", self._draw)
        self.set_interval(_AGES_TICK, self._draw)

    def on_resize(self) -> None:
        self._draw()

    def on_screen_resume(self) -> None:
        self._draw()
        self.cockpit.look_again()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "fix":
            return self.query_one(StrugglePane).fix is not None
        return self.session is not None or action not in ("compact", "review", "jump", "transcript")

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
        if not self.is_active and self._offers:
            return
        app = self.cockpit
        remapped = app.workspace.settings.app.keys
        scene = Scene(app.snapshot, self.session, app.index_status, app.clock(), app.size, remapped)
        self.set_class(app.size.height >= _ROOMY_FROM, "-roomy")
        for pane in self.query(Pane):
            pane.show(scene)
        self._fit()
        if self.focused is None or not self.focused.focusable:
            self.set_focus(self.query_one(SessionsPane) if scene.session else None)
        offers = scene.session is not None, self.check_action("fix", ())
        if offers != self._offers:
            self._offers = offers
            self.refresh_bindings()

    def _fit(self) -> None:
        """Leaves Context the lines that keep Struggle in sight."""
        is_wide = self.has_class("-wide")
        others = "SessionsPane, TeamsPane" if is_wide else "SessionsPane, ToolsPane, StrugglePane"
        gap = self.has_class("-roomy")
        taken = sum(
            pane.line_count + gap for pane in self.query(others).results(Pane) if pane.display
        )
        self.query_one(ContextPane).fit_into(self.query_one("#body").size.height - taken)

    def on_pane_resized(self) -> None:
        self._fit()

    # What the person asks for

    def on_sessions_pane_selected(self, message: SessionsPane.Selected) -> None:
        if message.by_person or not self._was_chosen:
            self._selected, self._was_chosen = message.session.key, message.by_person
            self._draw()

    def action_jump(self) -> None:
        if self.session and self.session.status.state == "ended":
            opens, resumes = self.cockpit.key_for("transcript"), "from where it can be resumed"
            self.cockpit.say(f"This session has ended. {opens} opens its transcript, {resumes}.")
        elif self.session:
            self.cockpit.agents.jump(self.session)

    def on_turn_pane_opened(self, message: TurnPane.Opened) -> None:
        self.action_transcript(message.position)

    def action_page(self, direction: int) -> None:
        body = self.query_one("#body")
        body.scroll_relative(y=direction * (body.size.height - 1), animate=False, immediate=True)

    def action_compact(self) -> None:
        if session := self._conversation():
            self.cockpit.agents.compact(session)

    def action_search(self) -> None:
        from cockpit.widgets.search.screen import SearchScreen

        workspace = self.cockpit.workspace
        self.cockpit.indexer.start()
        project = project_of(self.session.cwd if self.session else workspace.cwd)
        self.app.push_screen(SearchScreen(workspace, project))

    def action_review(self) -> None:
        from cockpit.widgets.review.screen import ReviewScreen

        if session := self._conversation():
            self.app.push_screen(ReviewScreen(self.cockpit.workspace, *session.key))

    def action_transcript(self, position: int | None = None) -> None:
        if session := self._conversation():
            self._open_transcript(session.key, session.events - 1 if position is None else position)

    def action_notes(self) -> None:
        from cockpit.widgets.notes.screen import NotesScreen

        self.app.push_screen(NotesScreen(self.cockpit.workspace))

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
            self.cockpit.agents.paste(text, session)
        elif choice == "copy":
            self.cockpit.copy(text)
        elif choice == "open":
            self._open_transcript((fix.agent, fix.session), fix.position)

    def _open_transcript(self, key: SessionKey, position: int) -> None:
        from cockpit.widgets.transcript.screen import TranscriptScreen

        self.app.push_screen(TranscriptScreen(self.cockpit.workspace, *key, position))

    def _conversation(self) -> SessionView | None:
        if self.session and not self.session.events:
            self.cockpit.say("This session has no conversation yet.")
            return None
        return self.session
