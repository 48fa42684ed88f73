"""Plain aligned columns, in which Korean and other wide text lines up."""

from __future__ import annotations

import shutil
import sys
import unicodedata
from collections.abc import Collection, Sequence

import click

from cockpit.text.display import one_line


def print_table(
    header: Sequence[str], rows: Sequence[Sequence[object]], right: Collection[int] = ()
) -> None:
    """Prints a table, cut to fit a terminal. `right` holds the columns of figures."""
    cells = [list(header), *([one_line(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    for number, row in enumerate(cells):
        padded = (
            gap + cell if column in right else cell + gap
            for column, cell in enumerate(row)
            for gap in [" " * (widths[column] - width(cell))]
        )
        click.secho(fitted("  ".join(padded).rstrip()), bold=number == 0 or None)


def width(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_cells, text))


def fitted(line: str, margin: int = 0) -> str:
    """Cut to the terminal's width less `margin`, if there is a terminal."""
    room = shutil.get_terminal_size().columns - margin
    if not sys.stdout.isatty() or width(line) <= room:
        return line
    while line and width(line) >= room:
        line = line[: min(len(line) - 1, room)]
    return line + "…"


def _cells(character: str) -> int:
    if unicodedata.combining(character):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
