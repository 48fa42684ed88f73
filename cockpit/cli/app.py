"""`cockpit` and `cockpit demo`."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

import click

from cockpit.errors import CockpitError
from cockpit.workspace import Workspace

if TYPE_CHECKING:
    from cockpit.widgets.app import CockpitApp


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
    import time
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
        raise CockpitError("the app needs a terminal; `cockpit sessions` prints the same as text")
    # Some terminals drop an input method's text under this protocol. Textual reads it on import.
    os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")


def _run(app: CockpitApp) -> None:
    # While a large transcript is read, each system call of the other threads waits this long.
    sys.setswitchinterval(0.001)
    if launch := app.run():
        launch.in_place()
    if app.return_code:
        sys.exit(app.return_code)
