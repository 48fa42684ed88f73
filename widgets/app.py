"""The app's frame: the live snapshot, the indexer, and what every screen can rely on."""

from __future__ import annotations

import math
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from textual import events
from textual.app import SystemCommand
from textual.command import CommandPalette
from textual.dom import DOMNode
from textual.driver import Driver
from textual.notifications import SeverityLevel
from textual.reactive import var
from textual.screen import Screen

from cockpit.errors import CockpitError
from cockpit.history.background import BackgroundIndexer, IndexStatus
from cockpit.history.database import FILE_ERRORS
from cockpit.live.monitor import POLL_SECONDS, Monitor
from cockpit.live.presence import SessionKey
from cockpit.live.snapshot import Snapshot
from cockpit.terminal.clipboard import copy_to_system
from cockpit.terminal.launch import Launch
from cockpit.terminal.notification import notification
from cockpit.terminal.tmux import Tmux
from cockpit.text.display import inert
from cockpit.widgets.agents import AgentActions
from cockpit.widgets.common.footer import bindings_by_action
from cockpit.widgets.common.keys import bind, check_keys, key_label, key_labels, keymap
from cockpit.widgets.common.screen import CockpitNode, CockpitScreen, IndexChanged
from cockpit.widgets.faults import record_fault
from cockpit.widgets.main import MainScreen
from cockpit.widgets.ordering import OrderedApp
from cockpit.widgets.preferences import Preferences
from cockpit.workspace import Workspace

_REINDEX_SECONDS = 120  # while sessions go on, so that one's fix can be offered to another
_LOADING_SECONDS = 0.03
_QUIET_SECONDS = 10  # without news, after which it polls half as often
_RETRY_SECONDS = 5
_CLOSING_SECONDS = 5
_SAID_SECONDS, _SEEN_SECONDS = 5, 1.5
_READ_A_SECOND = 15  # characters


class CockpitApp(OrderedApp[Launch]):
    """The app. It exits with a Launch if an agent is to take over the terminal."""

    TITLE = "cockpit"
    CSS_PATH = [Path(__file__).with_name(name) for name in ("app.tcss", "main.tcss")]
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (20, "-tall")]
    BINDINGS = [
        bind("help", "?,f1", "help", "Show the keys, and what the marks mean", "help"),
        bind(
            "palette",
            "ctrl+p",
            "command_palette",
            "Open the command palette, which also has the themes",
            priority=True,
        ),
    ]

    snapshot = var(Snapshot(loading=True))
    index_status = var(IndexStatus())
    _terminal: Driver | None = None

    def __init__(self, workspace: Workspace, clock: Callable[[], float] = time.time) -> None:
        """Raises CockpitError if [app] names a theme or an action that does not exist."""
        super().__init__()
        self.workspace = workspace
        self.fault = ""  # that ended the app
        # Textual's traceback has local variables, and so the text of transcripts.
        self.error_console.quiet = True
        self.clock = clock  # screens ask it for the time, so that tests and pictures can stop it
        self.indexer = BackgroundIndexer(
            workspace, partial(self.call_later, self._take_index_status), figures=True
        )
        self.tmux = Tmux.around(workspace.places.environ)
        self.agents = AgentActions(self)
        self.preferences = Preferences(workspace)
        self._main = MainScreen()
        self._wake = threading.Event()
        self._follower = threading.Thread(target=self._follow, daemon=True)
        self._is_closing = False
        self._said_at = math.inf
        self._indexed: tuple[float, int] | None = None
        check_keys(workspace.settings.app.keys)
        if (theme := workspace.settings.app.theme) and theme not in self.available_themes:
            names = ", ".join(sorted(self.available_themes))
            raise CockpitError(f"app.theme = {theme!r}: the themes are {names}")
        if (theme := self.preferences.theme) in self.available_themes:
            self.theme = theme

    # For screens

    @property
    def selected_key(self) -> SessionKey | None:
        return self._main.session.key if self._main.session else None

    def key_for(self, name: str) -> str:
        """The first key of the action that was bound under `name`, for a hint."""
        return key_labels(name, self.workspace.settings.app.keys)[0]

    def say(self, text: str, *, problem: bool = False) -> None:
        """A passing message, which may hold text from a transcript. Workers may call it."""
        seconds = max(_SAID_SECONDS, len(text) / _READ_A_SECOND)
        severity: SeverityLevel = "warning" if problem else "information"
        self.notify(inert(text), severity=severity, timeout=seconds, markup=False)

    @contextmanager
    def reporting(self, failure: str) -> Iterator[None]:
        """Ends the block at a fault of the person's files, and says it after `failure`."""
        try:
            yield
        except FILE_ERRORS as error:
            self.say(f"{failure}: {error}.", problem=True)

    def copy(self, text: str, what: str = "it", *, why: str = "") -> None:
        """Copies by every way that there is, and claims no more than is known to have worked."""
        text = inert(text, keep_tabs=True)
        self.copy_to_clipboard(text)  # OSC 52, which also works over SSH but never answers

        def copy_elsewhere() -> None:
            outcome = f"Sent {what} to the terminal's clipboard, if it allows that."
            if self.tmux:
                with suppress(CockpitError):
                    self.tmux.copy(text)
                    outcome = f"Copied {what} to tmux's buffer, and offered it to the terminal."
            if copy_to_system(text, self.workspace.places.environ):
                outcome = f"Copied {what}."
            self.say(f"{why} {outcome}".strip())

        self.run_worker(copy_elsewhere, thread=True, group="copy")

    def launch(self, command: list[str], cwd: str) -> None:
        """Starts an agent in a new tmux window, else in the app's place."""
        launch = Launch(command, cwd)
        with self.reporting("Not started"):
            if self.tmux:
                launch.in_new_window(self.tmux)
            else:
                launch.located()
                self.exit(launch)

    # Following the sessions

    @cached_property
    def _monitor(self) -> Monitor:
        return Monitor(self.workspace, self.clock)

    def poll(self, *, thorough: bool = False) -> Snapshot:
        """Takes a snapshot now. It reads files, so it is for workers."""
        return self._monitor.poll(thorough=thorough)

    def look_again(self) -> None:
        """Has the sessions read again, after a change that polling would be slow to notice."""
        self._wake.set()

    def _follow(self) -> None:
        posted, pause, changed = None, 0.0, time.monotonic()
        while not self._is_closing:
            thorough = self._wake.wait(pause)
            self._wake.clear()
            try:
                snapshot = self.poll(thorough=thorough)
                changed = changed if snapshot is posted else time.monotonic()
                is_quiet = time.monotonic() - changed > _QUIET_SECONDS
                pause = _LOADING_SECONDS if snapshot.loading else POLL_SECONDS * (1 + is_quiet)
            except Exception as error:  # the other screens still work, and the fault may pass
                problems = (record_fault(self.workspace.paths, error),)
                snapshot = Snapshot(self.snapshot.sessions, problems=problems)
                pause = _RETRY_SECONDS
            if snapshot is not posted:
                self.call_later(self._take_snapshot, posted := snapshot)
        if posted:
            self._monitor.close()

    def _take_snapshot(self, snapshot: Snapshot) -> None:
        for text in snapshot.alerts_since(self.snapshot):
            self._alert(text)
        self.snapshot = snapshot
        self._index_if_due()

    def _take_index_status(self, status: IndexStatus) -> None:
        self.index_status = status
        if status.repairs and not status.running:
            self.say("\n".join(status.repairs), problem=True)

    def watch_index_status(self) -> None:
        for screen in self.screen_stack:
            for node in screen.walk_children(CockpitNode, with_self=True):
                node.post_message(IndexChanged())

    def _index_if_due(self) -> None:
        now, events = time.monotonic(), sum(session.events for session in self.snapshot.sessions)
        when, before = self._indexed or (-_REINDEX_SECONDS + now, -1)
        if not self.snapshot.loading and events != before and now - when >= _REINDEX_SECONDS:
            self._indexed = now, events
            self.indexer.start()

    def _alert(self, text: str) -> None:
        how = self.workspace.settings.app.alert
        if how in ("bell", "both"):
            self.bell()
        if how in ("notification", "both") and self._terminal:
            self._terminal.write(notification(text, self.workspace.places.environ))

    # Textual's hooks

    def get_driver_class(self) -> type[Driver]:
        """Textual's own, of which the app keeps hold to write notifications in their turn."""
        app = self

        class Kept(super().get_driver_class()):  # type: ignore[misc]
            def start_application_mode(self) -> None:
                app._terminal = self
                super().start_application_mode()

        return Kept

    def on_notify(self) -> None:
        """One message at a time, since several would cover a narrow pane."""
        self.clear_notifications()
        self._said_at = time.monotonic()

    async def on_event(self, event: events.Event) -> None:
        """The next key takes a message away, once there was time to see it."""
        is_new_key = isinstance(event, events.Key) and not event.is_forwarded
        if is_new_key and time.monotonic() - self._said_at > _SEEN_SECONDS:
            self._said_at = math.inf
            self.clear_notifications()
        await super().on_event(event)

    async def run_action(self, *args: Any, **kwargs: Any) -> bool:
        """A key that meets a fault does nothing. The app may hold a note that is not saved."""
        if not self.screen.is_mounted:  # the key was pressed on the screen before
            return False
        try:
            return await super().run_action(*args, **kwargs)
        except Exception as error:
            self.say(f"That failed: {record_fault(self.workspace.paths, error)}", problem=True)
            return True

    def get_css_variables(self) -> dict[str, str]:
        """Makes red and blue plain under NO_COLOR, where they would be faint greys."""
        variables = super().get_css_variables()
        if "NO_COLOR" in os.environ:
            variables |= dict.fromkeys(("text-error", "text-primary"), variables["foreground"])
        return variables

    async def action_quit(self) -> None:
        if all(s.may_close() for s in self.screen_stack if isinstance(s, CockpitScreen)):
            self.exit()

    def action_help_quit(self) -> None:
        """Quits at Ctrl+C with nothing selected. Textual would only point to Ctrl+Q."""
        self.call_later(self.action_quit)

    def get_default_screen(self) -> Screen[None]:
        return self._main

    def on_mount(self) -> None:
        self.set_keymap(keymap(self.workspace.settings.app.keys))
        self.watch(self, "theme", self._remember_theme, init=False)
        self.set_interval(_REINDEX_SECONDS, self._index_if_due)
        # After the first frame, which a large transcript would otherwise hold up.
        self.call_after_refresh(self._follower.start)

    def on_unmount(self) -> None:
        self._is_closing = True
        self._wake.set()
        self.indexer.stop()
        if self._follower.is_alive():  # Python aborts if it ends while a thread is in native code
            self._follower.join(_CLOSING_SECONDS)

    def action_help(self) -> None:
        from cockpit.widgets.help import HelpScreen

        self.push_screen(HelpScreen(self.screen))

    def action_command_palette(self) -> None:
        """Opens it without Textual's fixed id, which clashes with one that is still closing."""
        if not any(isinstance(screen, CommandPalette) for screen in self.screen_stack):
            self.push_screen(CommandPalette())

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        async def run(action: str, node: DOMNode) -> None:
            if self.screen is screen:  # it may have closed since the command was chosen
                await self.run_action(action, node)

        for node, keys in bindings_by_action(screen):
            if (binding := keys[0]).id and binding.show:
                title = binding.description.capitalize()
                about = f"{binding.tooltip} ({key_label(binding.key)})"
                yield SystemCommand(title, about, partial(run, binding.action, node))
        yield SystemCommand("Theme", "Change the colours", self.action_change_theme)

    def _remember_theme(self, theme: str) -> None:
        try:
            self.preferences.choose_theme(theme)
        except OSError as error:
            self.say(f"The theme will not be remembered: {error.strerror}.", problem=True)

    def _fatal_error(self) -> None:
        """Names the fault in one line. No public method of Textual's sees it."""
        error = sys.exception() or RuntimeError("unknown")
        self.fault = self.fault or record_fault(self.workspace.paths, error)
        self.panic()
