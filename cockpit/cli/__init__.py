"""The command line: a thin layer over the core. A command's module is imported when it runs."""

from __future__ import annotations

import gc
import io
import os
import sqlite3
import sys
from importlib import import_module
from typing import Any

import click

from cockpit import __version__
from cockpit.errors import CockpitError
from cockpit.text.display import inert

# By task, as --help lists them: each command, and the module here that defines it.
COMMANDS = {
    "Watch": {"sessions": "sessions", "stats": "stats", "send": "hook", "demo": "app"},
    "Find": {
        "search": "search",
        "context": "search",
        "blame": "search",
        "show": "transcripts",
        "resume": "transcripts",
        "fix": "struggle",
    },
    "Learn": {
        "review": "struggle",
        "lessons": "lessons",
        "notes": "notes",
        "serve": "portal",
        "log": "hook",
    },
    "Keep sessions fresh": {
        "checkpoint": "checkpoints",
        "handoff": "checkpoints",
        "rules": "rules",
        "brief": "rules",
    },
    "Look after the archive": {
        "index": "archive",
        "forget": "archive",
        "export": "transfer",
        "import": "transfer",
        "sync": "transfer",
    },
    "Set up": {
        "install": "install",
        "uninstall": "install",
        "doctor": "doctor",
        "replay": "hook",
        "mcp": "mcp",
        "completion": "completion",
    },
}
_MODULES = {name: module for group in COMMANDS.values() for name, module in group.items()}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            from difflib import get_close_matches

            if not ctx.resilient_parsing and (close := get_close_matches(cmd_name, _MODULES, 1)):
                ctx.fail(f"No such command {cmd_name!r}. Did you mean {close[0]!r}?")
            return None
        members = vars(import_module(f"{__name__}.{_MODULES[cmd_name]}")).values()
        return next(x for x in members if isinstance(x, click.Command) and x.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for task, names in COMMANDS.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names))
            with formatter.section(task):
                formatter.write_dl(
                    [(f"{c.name:10}", c.get_short_help_str(formatter.width - 16)) for c in commands]
                )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # `| head` has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None
        except CockpitError as error:
            raise click.ClickException(inert(str(error))) from error
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(inert(f"{where}{error.strerror or error}")) from error
        except MemoryError:
            raise click.ClickException("there is not enough memory") from None
        except sqlite3.Error as error:
            raise click.ClickException(f"{error}; `cockpit doctor` may say more") from error


@click.group(
    "cockpit",
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="cockpit %(version)s")
@click.pass_context
def cli(ctx: click.Context) -> None:
    """Watch your coding agents, and search all that they did.

    With no command, opens the app. Run it in a pane beside the agent.
    """
    if not gc.isenabled():  # the command is imported by now, and its modules stay for good
        gc.freeze()
        gc.enable()
    if ctx.invoked_subcommand is None:
        from cockpit.cli.app import open_app

        open_app()


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    cli()
