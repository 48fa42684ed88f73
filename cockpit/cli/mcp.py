"""cockpit mcp."""

from __future__ import annotations

import sys

import click

from cockpit.cli.output import warn
from cockpit.history.background import BackgroundIndexer
from cockpit.workspace import Workspace


@click.command()
def mcp() -> None:
    """Serve history and notes to an agent, over MCP.

    Agents start this themselves, on stdio, once `cockpit install` has wired them.
    """
    if sys.stdin.isatty():
        warn("This server is for agents; `cockpit install` wires them to it. Ctrl-D ends it.")
    workspace = Workspace.load(with_settings=False)  # each call reads them, and names a fault
    indexer = BackgroundIndexer(workspace)
    indexer.start()  # it works while the SDK loads
    try:
        from cockpit.mcp.server import build_server

        build_server(workspace, indexer).run()
    finally:
        indexer.stop()
