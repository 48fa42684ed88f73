"""The commands that agents are told to run, and how to know them again."""

from __future__ import annotations

import re
import shlex
import sys
from pathlib import Path

import cockpit
from cockpit.paths import Paths

_ISOLATED = ["-I", "-S"]  # no site-packages, and no module of the person's project
_NEVER_FAIL = ["||", "true"]
_SCRIPT = "cockpit/hook/run.py"
_HOMEBREW_VERSION = re.compile(r"/Cellar/([^/]+)/[^/]+/")
_THROWAWAY = re.compile(r"/(?:archive|builds|environments)-v\d+/|/pipx/\.cache/|/\.cache/pipx/")


def stable_path(path: str | Path) -> str:
    """With forward slashes, and through the link that outlives a Homebrew upgrade.

    Other links are never resolved: a virtual environment's points into a versioned folder.
    """
    written = str(path).replace("\\", "/") if sys.platform == "win32" else str(path)
    linked = _HOMEBREW_VERSION.sub(r"/opt/\1/", written)
    return linked if Path(linked).exists() else written


def runs_from_a_cache() -> bool:
    """As under `uvx` or `pipx run`, whose environments may be deleted at any time."""
    return _THROWAWAY.search(stable_path(sys.executable)) is not None


def hook_command(paths: Paths, mode: str, *flags: str) -> str:
    script = Path(cockpit.__file__).parents[1] / _SCRIPT
    launch = [stable_path(sys.executable), *_ISOLATED, stable_path(script)]
    words = [*launch, mode, stable_path(paths.data), stable_path(paths.config), *flags]
    return " ".join([shlex.join(words), *_NEVER_FAIL])


def hook_words(entry: object) -> list[str]:
    """The words of a hook or status line entry if it is ours, from wherever it was installed."""
    command = entry.get("command") if isinstance(entry, dict) else None
    try:
        words = shlex.split(command) if isinstance(command, str) else []
    except ValueError:
        return []
    is_ours = len(words) > 3 and words[1:3] == _ISOLATED and words[3].endswith(_SCRIPT)
    return words if is_ours else []


def server_command() -> list[str]:
    program = Path(sys.executable).with_name("cockpit")
    if program.is_file():
        return [stable_path(program), "mcp"]
    return [stable_path(sys.executable), "-P", "-m", "cockpit", "mcp"]


def is_server_command(words: list[str]) -> bool:
    """Also true of an entry made by hand, such as `uv run cockpit mcp`."""
    return re.search(r"(?:^|[\s/\\])cockpit(?:\.exe)? mcp(?: |$)", " ".join(words)) is not None
