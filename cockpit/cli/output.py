"""Printing for people and for scripts."""

from __future__ import annotations

import sys

import click
import msgspec

from cockpit.errors import CockpitError
from cockpit.text.display import inert
from cockpit.text.saved import read_input

yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


class QueryCommand(click.Command):
    """Takes `-word` and `--force-with-lease` as a part of the query, with no `--` before them."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.ignore_unknown_options = True
        ctx.help_option_names = ["--help"]  # -h would be found inside -hook
        return super().parse_args(ctx, ["--help"] if args == ["-h"] else args)


def print_json(value: object) -> None:
    """One line. Takes Structs as well as plain data."""
    click.echo(msgspec.json.encode(value).decode())


def read_stdin() -> bytes:
    return read_input(sys.stdin.buffer, "standard input")


def say(text: str = "") -> None:
    """Print text that may come from a transcript or a note."""
    click.echo(inert(text))


def warn(text: str) -> None:
    click.echo(inert(text), err=True)


def confirm(question: str, *, yes: bool, undone: str) -> None:
    """Raises CockpitError, with what was left `undone`, unless the person agrees."""
    if not yes and not sys.stdin.isatty():
        raise CockpitError(f"{undone}; pass --yes to go ahead without a terminal")
    if not yes and not click.confirm(inert(question), err=True):
        raise CockpitError(undone)
