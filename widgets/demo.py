"""The app on the demo's stage."""

from __future__ import annotations

import shlex
import time
from collections.abc import Callable

from cockpit.demo.stage import Stage
from cockpit.errors import CockpitError
from cockpit.live.snapshot import SessionView
from cockpit.widgets.agents import AgentActions
from cockpit.widgets.app import CockpitApp

_STEP_SECONDS = 1.2


class _Pretence(AgentActions):
    """The demo's agents have no panes, and take a queued text after a moment."""

    def __init__(self, app: CockpitApp, stage: Stage) -> None:
        super().__init__(app)
        self._stage = stage

    def _queue(self, text: str, session: SessionView, quotes: str) -> None:
        def deliver() -> None:
            self._stage.call_tool(*session.key, self._app.clock())

        super()._queue(text, session, quotes)
        self._app.call_from_thread(self._app.set_timer, 4 * _STEP_SECONDS, deliver)

    def jump(self, session: SessionView) -> None:
        self._app.say(f"Outside the demo, this would go to the tmux pane of {session.short_name}.")

    def _paste(
        self, text: str, session: SessionView, postscript: str = "", *, command: bool = False
    ) -> None:
        raise CockpitError("the demo's agents have no terminal")


class DemoApp(CockpitApp):
    def __init__(self, stage: Stage, clock: Callable[[], float] = time.time) -> None:
        super().__init__(stage.workspace, clock)
        self._stage = stage
        self.agents = _Pretence(self, stage)

    def on_mount(self) -> None:
        self.say("An invented history. Watch shop get stuck.")
        self._replay = self.set_interval(_STEP_SECONDS, self._play)

    def launch(self, command: list[str], cwd: str) -> None:
        self.say(f"Outside the demo, this would run {shlex.join(command)}")

    def _play(self) -> None:
        if not self._stage.play_next(self.clock()):
            self._replay.stop()
            fix, next_one, search = map(self.key_for, ("fix", "next", "search"))
            self.say(
                f"{fix} shows the old fix, {next_one} who else needs you, and {search} searches."
            )
