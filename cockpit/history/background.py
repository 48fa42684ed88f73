"""Catches up in a child process, so that the app and the MCP server never stall on indexing."""

from __future__ import annotations

import os
import subprocess
import sys
import threading
from collections.abc import Callable

import msgspec

from cockpit.workspace import Workspace


class IndexStatus(msgspec.Struct, frozen=True):
    """How far indexing is. `cockpit index --json --progress` prints one a line."""

    running: bool = False
    share: float | None = None  # how much is done; None until that is known
    read: int = 0  # transcripts that changed
    problems: tuple[str, ...] = ()  # files that could not be read
    repairs: tuple[str, ...] = ()
    error: str = ""  # why it stopped


class BackgroundIndexer:
    def __init__(
        self,
        workspace: Workspace,
        on_change: Callable[[IndexStatus], object] = lambda _: None,
        *,
        figures: bool = False,
    ) -> None:
        """`on_change` is called on another thread. `figures` prepares the overview afterwards."""
        self._options = ["--figures"] * figures
        self.status = IndexStatus()
        self._workspace = workspace
        self._on_change = on_change
        self._lock = threading.Lock()
        self._idle = threading.Event()
        self._idle.set()
        self._again = self._stopped = False
        self._child: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Begins a catch-up and returns at once. If one is under way, another follows it."""
        with self._lock:
            self._again = True
            if self._idle.is_set() and not self._stopped:
                self._idle.clear()
                self.status = IndexStatus(running=True)
                threading.Thread(target=self._work, daemon=True).start()

    def wait(self, seconds: float) -> bool:
        """Waits for the catch-up. False if it is still at work, so answers are partial."""
        return self._idle.wait(seconds)

    def stop(self) -> None:
        """Stops for good. What was committed stands, and the next run goes on from there."""
        with self._lock:
            self._stopped = True
            if self._child:
                self._child.kill()

    def _work(self) -> None:
        while True:
            with self._lock:
                if self._stopped or not self._again:
                    self._idle.set()
                    return
                self._again = False
            try:
                self._run_child()
            except OSError as error:
                self._report(IndexStatus(error=f"cannot start indexing: {error.strerror}"))

    def _run_child(self) -> None:
        command = [
            sys.executable,
            "-I",
            "-m",
            "cockpit",
            "index",
            "--json",
            "--progress",
            "--background",
            *self._options,
        ]
        cwd = self._workspace.cwd
        with subprocess.Popen(
            command,
            env=dict(self._workspace.places.environ),
            cwd=cwd if os.path.isdir(cwd) else None,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as child:
            with self._lock:
                self._child = child
                if self._stopped:
                    child.kill()
            complaint, last = "", IndexStatus(running=True)
            for line in child.stdout or ():
                try:
                    last = msgspec.json.decode(line, type=IndexStatus)
                    self._report(last)
                except msgspec.DecodeError:
                    complaint = line.decode(errors="replace").strip().removeprefix("Error: ")
        if last.running:
            self._report(IndexStatus(error=complaint or "indexing was stopped"))

    def _report(self, status: IndexStatus) -> None:
        self.status = status
        if not self._stopped:
            self._on_change(status)
