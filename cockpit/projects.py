"""Which project a folder belongs to."""

from __future__ import annotations

import os
import re
import unicodedata

_AGENT_WORKTREE = re.compile(r"[\\/](?:\.claude[\\/]worktrees|\.worktrees)[\\/]")
_GIT_WORKTREE = re.compile(r"gitdir: (.+?)(?:[\\/]\.git)?[\\/]worktrees[\\/][^\\/]+\s*")


def project_of(cwd: str) -> str:
    """The root of the repository around `cwd` (the main one, for a worktree), else `cwd`."""
    folder = start = _AGENT_WORKTREE.split(cwd)[0]
    while os.path.isabs(folder):
        if os.path.exists(marker := os.path.join(folder, ".git")):
            # A home folder kept in git does not make everything in it one project.
            if folder == start or folder != os.path.expanduser("~"):
                start = _main_repository(marker) or folder
            break
        if (parent := os.path.dirname(folder)) == folder:
            break
        folder = parent
    return unicodedata.normalize("NFC", start)


def project_name(project: str) -> str:
    """The last part of a path that any system wrote."""
    return re.split(r"[\\/]", project.rstrip("\\/"))[-1]


def is_within(path: str, folder: str) -> bool:
    folder = folder.rstrip("\\/")
    return path == folder or path.startswith((folder + "/", folder + "\\"))


def _main_repository(marker: str) -> str | None:
    if not os.path.isfile(marker):
        return None
    try:
        with open(marker, encoding="utf-8", errors="replace") as file:
            link = _GIT_WORKTREE.fullmatch(file.read(4096))
    except OSError:
        return None
    return os.path.normpath(os.path.join(os.path.dirname(marker), link[1])) if link else None
