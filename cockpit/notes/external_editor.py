"""Editing in $VISUAL or $EDITOR."""

from __future__ import annotations

import os
from pathlib import Path

import click

from cockpit.errors import CockpitError
from cockpit.files import write_atomically
from cockpit.paths import Paths
from cockpit.text.saved import read_text


def edit_file(path: Path) -> None:
    try:
        click.edit(filename=str(path))
    except click.ClickException as error:
        raise CockpitError(f"{error.message}; set $EDITOR to a program that waits") from None


def edit_text(paths: Paths, text: str) -> str:
    """The text as edited. If the editor fails after a save, the error says where that is."""
    path = keep_draft(paths, text)
    try:
        edit_file(path)
    except CockpitError as error:
        if path.read_bytes() != text.encode():
            raise CockpitError(f"{error}. What you wrote is in {path}") from None
        path.unlink()
        raise
    edited = read_text(path)
    path.unlink()
    return edited


def drafts_folder(paths: Paths) -> Path:
    return paths.data / "drafts"


def keep_draft(paths: Paths, text: str) -> Path:
    path = drafts_folder(paths) / f"note-{os.urandom(3).hex()}.md"
    write_atomically(path, text)
    return path
