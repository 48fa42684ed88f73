"""cockpit serve."""

from __future__ import annotations

from contextlib import suppress

import click

from cockpit.cli.output import say
from cockpit.workspace import Workspace


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=4747, show_default=True, help="0 takes any."
)
@click.option("--open", "open_browser", is_flag=True, help="Open it in the browser.")
def serve(port: int, open_browser: bool) -> None:
    """Read the notes in a browser.

    The portal is read-only, and listens on 127.0.0.1 alone.
    """
    from cockpit.portal.server import Portal

    with Portal(Workspace.load(), port) as portal, suppress(KeyboardInterrupt):
        say(f"Serving the notes at {portal.url} (Ctrl+C stops it)")
        if open_browser:
            click.launch(portal.url)
        portal.serve_forever()
