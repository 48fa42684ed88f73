"""What the system says about agents' processes. Any of them may vanish in mid-question."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Collection
from contextlib import suppress
from pathlib import PurePath

import psutil

_CLOCK_SLACK = 60
_INTERPRETERS = ("node", "bun", "deno", "python")


def is_running(pid: int, programs: Collection[str], seen_at: float | None) -> bool:
    """Whether the process seen at that time still runs, rather than a later one with its number."""
    try:
        process = psutil.Process(pid)
        if process.status() == psutil.STATUS_ZOMBIE:
            return False
        is_older = seen_at is None or process.create_time() <= seen_at + _CLOCK_SLACK
        return bool(process.cmdline()) if is_older else _is_program(process, programs)
    except (psutil.Error, ValueError, OverflowError):
        return False


def lineage(pid: int) -> list[int]:
    """The process and its ancestors."""
    try:
        return [pid, *(parent.pid for parent in psutil.Process(pid).parents())]
    except psutil.Error:
        return []


def find_program(root: int, programs: Collection[str], cwd: str) -> int | None:
    """The outermost process, from `root` down, that runs one of the programs in that folder."""
    family = []
    with suppress(psutil.Error):
        top = psutil.Process(root)
        family = [top, *top.children(recursive=True)]
    for process in family:
        with suppress(psutil.Error):
            if _is_program(process, programs) and process.cwd() == os.path.realpath(cwd):
                return process.pid
    return None


def is_in_foreground(pid: int) -> bool:
    """Whether what is typed on its terminal goes to this process, and not to a shell or editor."""
    if sys.platform == "win32":
        return False
    try:
        process = psutil.Process(pid)
        return process.status() != psutil.STATUS_STOPPED and os.getpgid(pid) == _foreground(pid)
    except (psutil.Error, OSError, ValueError):
        return False


def _foreground(pid: int) -> int:
    """The process group that owns the process's terminal."""
    if sys.platform == "linux":
        with open(f"/proc/{pid}/stat", "rb") as file:
            return int(file.read().rpartition(b")")[2].split()[5])
    return int(subprocess.run(["ps", "-o", "tpgid=", "-p", str(pid)], capture_output=True).stdout)


def _is_program(process: psutil.Process, programs: Collection[str]) -> bool:
    words = [PurePath(word).stem for word in process.cmdline() if not word.startswith("-")]
    is_script = bool(words) and words[0].lower().startswith(_INTERPRETERS)
    return any(name in programs for name in (process.name(), *words[: 2 if is_script else 1]))
