"""Printing for people and for scripts."""

from __future__ import annotations

import click
import msgspec

from cockpit.text.display import inert

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def print_json(value: object) -> None:
    """One line. Takes Structs as well as plain data."""
    click.echo(msgspec.json.encode(value).decode())


def say(text: str = "") -> None:
    """Print text that may come from a transcript or a note."""
    click.echo(inert(text))


def warn(text: str) -> None:
    click.echo(inert(text), err=True)
