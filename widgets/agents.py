"""What the app does to running agents: jump, tell and compact. Each says how it went."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from cockpit.errors import CockpitError
from cockpit.live.agent_panes import find_current, jump_to, paste_into
from cockpit.live.snapshot import SessionView
from cockpit.projects import from_home
from cockpit.state.queue import queue_message, withdraw
from cockpit.text.reference import unwrapped

if TYPE_CHECKING:
    from cockpit.widgets.app import CockpitApp


class AgentActions:
    def __init__(self, app: CockpitApp) -> None:
        self._app = app
        self._environ = app.workspace.places.environ

    def jump(self, session: SessionView) -> None:
        self._in_background(lambda: jump_to(self._fresh(session), self._environ), "Cannot jump")

    def tell(self, text: str, session: SessionView | None = None, *, quotes: str = "") -> None:
        """Pastes it for an idle agent, else queues it for the hook, else copies it and says why.

        Without a `session`, the person chooses one. `quotes` is the session that it comes from.
        """
        from cockpit.widgets.chooser import AgentChooser

        def tell(chosen: SessionView | None) -> None:
            if chosen:
                self._in_background(lambda: self._tell(text, chosen, quotes), "Not sent")

        running = [s for s in self._app.snapshot.sessions if s.status.state != "ended"]
        running.sort(key=lambda one: one.key != self._app.selected_key)
        if session or len(running) == 1:
            tell(session or running[0])
        elif running:
            self._app.push_screen(AgentChooser(running), tell)
        else:
            self._app.copy(text, why="No agent is running.")

    def withdraw(self, session: SessionView, message_id: str) -> None:
        def take_back() -> None:
            was_waiting = withdraw(self._app.workspace.paths, session.id, message_id)
            self._app.say("Withdrawn." if was_waiting else "Too late: it has been delivered.")
            self._app.look_again()

        self._in_background(take_back, "Not withdrawn")

    def compact(self, session: SessionView) -> None:
        def checkpoint_and_paste() -> None:
            from cockpit.guidance.saving import write_checkpoint

            saved = write_checkpoint(self._app.workspace, *session.key, source=session.source)
            home = self._app.workspace.places.home
            where = from_home(f"Checkpoint saved in {saved.path.parent}", home)
            try:
                self._paste(saved.compact, session, where, command=True)
            except CockpitError as reason:
                command = saved.compact.split()[0]
                self._copy(saved.compact, f"{where}\n{command} not pasted: {reason}.")

        self._in_background(checkpoint_and_paste, "No checkpoint")

    def _tell(self, text: str, session: SessionView, quotes: str) -> None:
        try:
            self._paste(text, session)
        except CockpitError as reason:
            now = self._app.poll().find(session.key)
            if now and now.status.is_hooked and now.status.state != "ended":
                self._queue(text, now, quotes)
            else:
                is_over = now is None or now.status.state == "ended"
                hookless = "" if is_over else " No hook runs in it that could queue the text."
                self._copy(text, f"Not pasted: {reason}.{hookless}")

    def _paste(
        self, text: str, session: SessionView, postscript: str = "", *, command: bool = False
    ) -> None:
        """Pastes, or raises CockpitError with the reason why that would not be safe."""
        paste_into(self._fresh(session), text, self._environ, command=command)
        self._app.call_from_thread(self._offer_to_go, session, postscript)

    def _offer_to_go(self, session: SessionView, postscript: str) -> None:
        from cockpit.widgets.common.dialogs import Consent

        def go(wanted: bool | None) -> None:
            if wanted:
                self.jump(session)

        question = f"{postscript}\nPasted into {session.short_name}. Go there to press Enter?"
        self._app.push_screen(Consent(question.strip()), go)

    def _queue(self, text: str, session: SessionView, quotes: str) -> None:
        try:
            queue_message(self._app.workspace.paths, *session.key, text, unwrapped(text), quotes)
        except CockpitError as reason:
            self._copy(text, f"Not queued: {reason}.")
        else:
            when = "next prompt" if session.status.is_at_prompt else "next tool call"
            self._app.say(f"Queued. {session.short_name} gets it with its {when}.")
            self._app.look_again()

    def _copy(self, text: str, why: str) -> None:
        self._app.call_from_thread(self._app.copy, text, why=why)

    def _fresh(self, session: SessionView) -> SessionView:
        """The session as it is at this moment, and not as it was last drawn."""
        return find_current(self._app.poll(thorough=True), session.key)

    def _in_background(self, action: Callable[[], None], failure: str) -> None:
        def attempt() -> None:
            with self._app.reporting(failure):
                action()

        self._app.run_worker(attempt, thread=True, group="agents")
