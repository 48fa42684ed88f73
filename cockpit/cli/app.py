"""`cockpit` and `cockpit demo`."""

from __future__ import annotations

import os
import sys
import threading
import time
from typing import TYPE_CHECKING

import click

from cockpit.errors import CockpitError
from cockpit.workspace import Workspace

if TYPE_CHECKING:
    from cockpit.widgets.app import CockpitApp

_CLOSING_SECONDS = 2


def open_app() -> None:
    _prepare_terminal()
    from cockpit.widgets.app import CockpitApp

    _run(CockpitApp(Workspace.load()))


@click.command()
def demo() -> None:
    """Try the app on an invented history.

    A session gets stuck on an error that another agent fixed in April. Everything is written to a
    temporary folder, which is deleted afterwards.
    """
    _prepare_terminal()
    import tempfile
    from pathlib import Path

    from cockpit.demo.stage import Stage
    from cockpit.widgets.demo import DemoApp

    with tempfile.TemporaryDirectory(prefix="cockpit-demo-", ignore_cleanup_errors=True) as folder:
        app = DemoApp(Stage(Path(folder), time.time()))
        try:
            _run(app)
        finally:
            app.indexer.wait(2)


def _prepare_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise CockpitError("the app needs a terminal; `cockpit sessions` lists yours as text")
    # Some terminals drop an input method's text under this protocol. Textual reads it on import.
    os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")


def _run(app: CockpitApp) -> None:
    # While a large transcript is read, each system call of the other threads waits this long.
    sys.setswitchinterval(0.001)
    threading.Thread(target=_end_with_terminal, args=(app,), daemon=True).start()
    if launch := app.run():
        launch.in_place()
    if app.return_code:
        raise CockpitError(f"the app stopped: {app.fault or 'an unknown fault'}")


def _end_with_terminal(app: CockpitApp) -> None:
    """Ends the app when its terminal goes. Without a SIGHUP, Textual would spin."""
    while os.isatty(0):
        time.sleep(1)
    app.call_later(app.exit)
    time.sleep(_CLOSING_SECONDS)  # it may hang in writing its last to that terminal
    app.indexer.stop()
    os._exit(1)
