"""The app's frame: what every screen can rely on."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress

from textual.app import App

from cockpit.errors import CockpitError
from cockpit.terminal.launch import Launch
from cockpit.terminal.tmux import Tmux
from cockpit.text.display import inert
from cockpit.widgets.keys import bind, key_labels, keymap
from cockpit.workspace import Workspace


class CockpitApp(App[Launch]):
    """It exits with a Launch if an agent is to take over the terminal."""

    TITLE = "cockpit"
    CSS_PATH = "app.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (20, "-tall")]
    BINDINGS = [bind("help", "?,f1", "help", "help", tooltip="Show the keys and what marks mean")]

    def __init__(self, workspace: Workspace, clock: Callable[[], float] = time.time) -> None:
        super().__init__()
        self.workspace = workspace
        self.clock = clock  # screens ask it for the time, so that tests and pictures can stop it
        self.indexer = None
        self.tmux = Tmux.around(workspace.places.environ)

    def on_mount(self) -> None:
        self.set_keymap(keymap(self.workspace.settings.app.keys))

    def key_for(self, name: str) -> str:
        """The first key of the action that was bound under `name`, for a hint."""
        return key_labels(name, self.workspace.settings.app.keys)[0]

    def say(self, text: str, *, problem: bool = False) -> None:
        """A passing message, which may hold text from a transcript. Workers may call it."""
        self.notify(inert(text), severity="warning" if problem else "information", markup=False)

    def copy(self, text: str, message: str = "Copied.") -> None:
        """To the clipboard, also over SSH, and says so."""
        text = inert(text)
        self.copy_to_clipboard(text)
        if self.tmux:
            with suppress(CockpitError):
                self.tmux.copy(text)
        self.say(message)

    def paste_to_agent(self, text: str) -> None:
        """Into a running agent's prompt, unsubmitted, if that is safe. Else copies, and says why."""
        self.copy(text, "Copied, not pasted: no agent is running.")

    def launch(self, command: list[str], cwd: str) -> None:
        """In a new tmux window, else in the app's place. Says so if it cannot run."""
        launch = Launch(command, cwd)
        try:
            if self.tmux:
                launch.in_new_window(self.tmux)
            else:
                launch.located()
                self.exit(launch)
        except CockpitError as error:
            self.say(f"Not started: {error}.", problem=True)
