"""Finds aider's files, which lie in the projects."""

from __future__ import annotations

import os
from pathlib import Path

from cockpit.parsers.base import Places

HISTORY = ".aider.chat.history.md"
_FILE_VARIABLE = "AIDER_CHAT_HISTORY_FILE"


def history_files(places: Places) -> list[Path]:
    """The file in the current folder, and those that exist in the other known folders."""
    names = [HISTORY]
    if places.environ.get(_FILE_VARIABLE):  # a relative name is sought in every folder
        names.append(str(places.folder(_FILE_VARIABLE, "")))
    folders = _with_repositories([*places.folders, str(places.home)])
    files = [os.path.join(folder, name) for folder in folders for name in names]
    found = [*files[:1], *filter(os.path.lexists, files)]
    return list(dict.fromkeys(Path(in_real_folder(file)) for file in found))


def in_real_folder(file: str) -> str:
    """A project that is reached through a link is the same project."""
    folder, name = os.path.split(file)
    return os.path.join(os.path.realpath(folder), name)


def _with_repositories(folders: list[str]) -> list[str]:
    """Each folder and the root of its repository, which is where aider writes."""
    found: dict[str, None] = {}
    passed: set[str] = set()
    for folder in filter(os.path.isabs, folders):
        found[folder] = None
        while folder not in passed:  # a file system's root is its own parent
            passed.add(folder)
            if os.path.exists(os.path.join(folder, ".git")):
                found[folder] = None
            else:
                folder = os.path.dirname(folder)
    return list(found)
