"""The commands that agents are told to run, and how to know them again."""

from __future__ import annotations

import re
import shlex
import sys
from contextlib import suppress
from pathlib import Path

import cockpit
from cockpit.paths import Paths

_ISOLATED = ["-I", "-S"]  # no site-packages, and no module of the person's project
_NEVER_FAIL = " || true"
_NEVER_FAIL_ON_WINDOWS = " ; exit 0"  # Windows PowerShell has no ||
_GATE = 'p=$(cat); case $p in *{}*) ;; *) exit 0;; esac; printf %s "$p" | '
_SCRIPT = "cockpit/hook/run.py"
_HOMEBREW_VERSION = re.compile(r"/Cellar/([^/]+)/[^/]+/")
_THROWAWAY = re.compile(r"/(?:archive|builds|environments)-v\d+/|/pipx/\.cache/|/\.cache/pipx/")


def stable_path(path: str | Path) -> str:
    """The path with forward slashes, and through the link that outlives a Homebrew upgrade.

    Other links are never resolved: a virtual environment's points into a versioned folder.
    """
    written = str(path).replace("\\", "/") if sys.platform == "win32" else str(path)
    linked = _HOMEBREW_VERSION.sub(r"/opt/\1/", written)
    return linked if Path(linked).exists() else written


def runs_from_a_cache() -> bool:
    """Whether this environment may be deleted at any time, as under `uvx` or `pipx run`."""
    return _THROWAWAY.search(stable_path(sys.executable)) is not None


def hook_launch(paths: Paths, mode: str, *flags: str) -> list[str]:
    script = Path(cockpit.__file__).parents[1] / _SCRIPT
    launch = [stable_path(sys.executable), *_ISOLATED, stable_path(script)]
    return [*launch, mode, stable_path(paths.data), stable_path(paths.config), *flags]


def shell_line(words: list[str], platform: str = sys.platform) -> str:
    """A command that always succeeds. On Windows, Git Bash and PowerShell read it alike."""
    if platform != "win32":
        return shlex.join(words) + _NEVER_FAIL
    return " ".join(map(_windows_word, words)) + _NEVER_FAIL_ON_WINDOWS


def gated(line: str, word: str) -> str:
    """The POSIX command, run only if its input has the word. Looking costs the shell little."""
    return _GATE.format(shlex.quote(word)) + line if word else line


def _windows_word(word: str) -> str:
    """Quotes a word from within: PowerShell takes one that begins with a quote for a string."""
    if re.fullmatch(r"[\w./:-]+", word, re.ASCII):
        return word
    start = bare[0] if (bare := re.match(r"[A-Za-z]:/|[A-Za-z/]", word)) else ""
    return start + "'" + word.removeprefix(start).replace("'", "'\"'\"'") + "'"


def hook_words(entry: object) -> list[str]:
    """The words of an entry, a command or its words if they are ours, wherever installed from."""
    command = entry.get("command") if isinstance(entry, dict) else entry
    words = list(map(str, command)) if isinstance(command, list) else []
    if isinstance(command, str):
        command = command.rpartition(_GATE.partition("{}")[2])[2]
        command = command.removesuffix(_NEVER_FAIL_ON_WINDOWS).removesuffix(_NEVER_FAIL)
        with suppress(ValueError):
            words = shlex.split(command)
    is_ours = len(words) > 3 and words[1:3] == _ISOLATED and words[3].endswith(_SCRIPT)
    return words if is_ours else []


def server_command() -> list[str]:
    program = Path(sys.executable).with_name("cockpit")
    if program.is_file():
        return [stable_path(program), "mcp"]
    return [stable_path(sys.executable), "-P", "-m", "cockpit", "mcp"]


def is_server_command(words: list[str]) -> bool:
    """Whether the words start our server, also if written by hand, as `uv run cockpit mcp`."""
    return re.search(r"(?:^|[\s/\\])cockpit(?:\.exe)? mcp(?: |$)", " ".join(words)) is not None
