"""What the app does to running agents: jump, paste and compact. Each says how it went."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from cockpit.errors import CockpitError
from cockpit.live.panes import current, jump_to, paste_into
from cockpit.live.snapshot import SessionView
from cockpit.live.views import from_home

if TYPE_CHECKING:
    from cockpit.widgets.app import CockpitApp


class AgentActions:
    def __init__(self, app: CockpitApp) -> None:
        self._app = app
        self._environ = app.workspace.places.environ

    def jump(self, session: SessionView) -> None:
        self._in_background(lambda: jump_to(self._fresh(session), self._environ), "Cannot jump")

    def choose_and_paste(self, text: str) -> None:
        from cockpit.widgets.chooser import AgentChooser

        def paste(session: SessionView | None) -> None:
            if session:
                self.paste(text, session)

        sessions = self._app.snapshot.sessions
        running = [s for s in sessions if s.status.is_running or s.status.state == "unknown"]
        running.sort(key=lambda session: session.key != self._app.selected_key)
        if len(running) > 1:
            self._app.push_screen(AgentChooser(running), paste)
        elif running:
            paste(running[0])
        else:
            self._app.copy(text, "Copied, not pasted: no agent is running.")

    def paste(self, text: str, session: SessionView) -> None:
        self._in_background(lambda: self._deliver(text, session), "Not pasted")

    def compact(self, session: SessionView) -> None:
        def checkpoint_and_paste() -> None:
            from cockpit.guidance.saving import write_checkpoint

            saved = write_checkpoint(self._app.workspace, *session.key, source=session.source)
            where = from_home(str(saved.path.parent), self._app.workspace)
            self._deliver(saved.compact, session, f"\nCheckpoint saved in {where}", command=True)

        self._in_background(checkpoint_and_paste, "No checkpoint")

    def _deliver(
        self, text: str, session: SessionView, postscript: str = "", *, command: bool = False
    ) -> None:
        try:
            paste_into(self._fresh(session), text, self._environ, command=command)
        except CockpitError as reason:
            what = text.split()[0] + " copied" if command else "Copied"
            message = f"{what}, not pasted: {reason}.{postscript}"
            self._app.call_from_thread(self._app.copy, text, message)
        else:
            self._app.say(f"Pasted into {session.project}; press Enter there.{postscript}")

    def _fresh(self, session: SessionView) -> SessionView:
        """As it is at this moment, and not as it was last drawn."""
        return current(self._app.poll(thorough=True), session.key)

    def _in_background(self, action: Callable[[], None], failure: str) -> None:
        def attempt() -> None:
            try:
                action()
            except (CockpitError, OSError) as reason:
                self._app.say(f"{failure}: {reason}.", problem=True)

        self._app.run_worker(attempt, thread=True, group="agents")
