import os
import tempfile
import time
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from cockpit.cli import cli
from cockpit.workspace import Workspace

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=50,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

_KEPT = ("PATH", "SYSTEMROOT", "PYTEST_CURRENT_TEST", "TEXTUAL_SNAPSHOT_TEMPDIR")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A scratch HOME and COCKPIT_HOME in a cleared environment, for every test."""
    tempfile.gettempdir()  # settled before its variables go
    for name in set(os.environ) - set(_KEPT):
        monkeypatch.delenv(name)
    folder = tmp_path / "home"
    folder.mkdir()
    scratch = {"HOME": folder, "USERPROFILE": folder, "COCKPIT_HOME": tmp_path / "own"}
    for name, value in {**scratch, "TMUX_TMPDIR": tmp_path, "LANG": "C.UTF-8", "TZ": "UTC"}.items():
        monkeypatch.setenv(name, str(value))
    if hasattr(time, "tzset"):
        time.tzset()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def workspace(home):
    return Workspace.load()


@pytest.fixture
def configure(home):
    """Writes the settings file, and returns the workspace that reads it."""

    def write(toml):
        path = Path(os.environ["COCKPIT_HOME"], "config.toml")
        path.parent.mkdir(exist_ok=True)
        path.write_text(toml, "utf-8")
        return Workspace.load()

    return write


@pytest.fixture
def cockpit(home):
    """Runs a command in this process, and checks its exit code."""

    def run(*arguments, stdin=None, exit_code=0):
        result = CliRunner().invoke(cli, list(map(str, arguments)), stdin, catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result

    return run
