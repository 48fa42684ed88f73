import os
import sys

import pytest

from cockpit.notes.library import Library
from cockpit.notes.match import match_notes


@pytest.fixture
def entries(workspace):
    return workspace.paths.notes / "entries"


@pytest.fixture
def library(workspace):
    return Library(workspace)


@pytest.fixture
def given(workspace):
    """The keys of the notes that the hook would give for a text."""

    def match(text, *, error=True, within=workspace, **options):
        return [found.note.key for found in match_notes(within, text, error=error, **options)]

    return match


@pytest.fixture
def editor(monkeypatch, tmp_path):
    """Makes $EDITOR a program that replaces one text with another."""
    if os.name != "posix":
        pytest.skip("the stand-in editor is a script")

    def install(old, new, exit_code=0):
        script = tmp_path / "editor.py"
        script.write_text(
            "import pathlib, sys\n"
            "path = pathlib.Path(sys.argv[1])\n"
            f"path.write_text(path.read_text().replace({old!r}, {new!r}))\n"
            f"sys.exit({exit_code})\n"
        )
        monkeypatch.setenv("EDITOR", f"{sys.executable} -I -S {script}")

    return install
