"""One tmux server, driven through its command line."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping, Sequence

from msgspec import Struct

from cockpit.errors import CockpitError

_PANE_FORMAT = "#{pane_id} #{window_id} #{pane_pid} #{pane_last}"


class Pane(Struct, frozen=True):
    id: str
    window: str
    pid: int  # of the process that it was started with
    was_last: bool  # the person came from it to the window's active pane


class Capture(Struct, frozen=True):
    """What a pane shows."""

    lines: list[str]  # with their colour codes
    cursor_row: int


class Tmux(Struct, frozen=True):
    socket: str
    own_pane: str = ""  # where cockpit runs, if that is on this server

    @classmethod
    def around(cls, environ: Mapping[str, str]) -> Tmux | None:
        """The server that this process runs in."""
        socket = environ.get("TMUX", "").rsplit(",", 2)[0]
        return cls(socket, environ.get("TMUX_PANE", "")) if socket else None

    def panes(self) -> list[Pane]:
        rows = map(str.split, self._run("list-panes", "-a", "-F", _PANE_FORMAT).splitlines())
        return [Pane(pane, window, int(pid), last == "1") for pane, window, pid, last in rows]

    def neighbours(self) -> list[Pane]:
        """The other panes of cockpit's window, the one that the person came from first."""
        panes = self.panes()
        windows = {pane.window for pane in panes if pane.id == self.own_pane}
        others = [pane for pane in panes if pane.window in windows and pane.id != self.own_pane]
        return sorted(others, key=lambda pane: not pane.was_last)

    def jump(self, pane: str) -> None:
        self._run("select-window", "-t", pane, ";", "select-pane", "-t", pane)
        if self.own_pane and self._session_of(pane) != self._session_of(self.own_pane):
            self._run("switch-client", "-t", pane)

    def capture(self, pane: str) -> Capture:
        ask_row = ("display-message", "-p", "-t", pane, "#{cursor_y}")
        row, *lines = self._run(*ask_row, ";", "capture-pane", "-p", "-e", "-t", pane).split("\n")
        return Capture(lines, int(row))

    def paste(self, pane: str, text: str) -> None:
        """Pastes it as one bracketed paste, in which no line end becomes Enter."""
        name = f"cockpit-{os.getpid()}"
        paste = ("paste-buffer", "-p", "-r", "-d", "-b", name, "-t", pane)
        self._run("load-buffer", "-b", name, "-", ";", *paste, stdin=text)

    def copy(self, text: str) -> None:
        """Copies to tmux's buffer and the clipboard. tmux may drop a program's own OSC 52."""
        self._run("load-buffer", "-w", "-", stdin=text)

    def new_window(self, command: Sequence[str], cwd: str) -> None:
        """Runs `command`, which needs several words: tmux gives a lone one to a shell."""
        words = [_literal(word) for word in (cwd.replace("#", "##"), *command)]  # tmux expands #
        self._run("new-window", "-c", *words)

    def _session_of(self, pane: str) -> str:
        return self._run("display-message", "-p", "-t", pane, "#{session_id}")

    def _run(self, *arguments: str, stdin: str = "") -> str:
        command = ["tmux", "-u", "-S", self.socket, *arguments]
        try:
            done = subprocess.run(command, input=stdin.encode(), capture_output=True, timeout=3)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise CockpitError(f"tmux did not run: {error}") from None
        if done.returncode:
            raise CockpitError(f"tmux: {done.stderr.decode(errors='replace').strip()}")
        return done.stdout.decode(errors="replace")


def _literal(word: str) -> str:
    """tmux ends a command at an argument that ends in a semicolon."""
    return word[:-1] + "\\;" if word.endswith(";") else word
