"""Works out a session's folder where its agent kept only a lossy name or a hash of it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath, PureWindowsPath
from urllib.parse import unquote, urlsplit

from cockpit.parsers.base import subfolders

_DRIVE = re.compile(r"[A-Za-z]:[\\/]")


def dashed(path: str) -> str:
    """A path as agents name folders after it: all but ASCII letters and digits becomes a dash."""
    return re.sub("[^A-Za-z0-9]", "-", path)


def same_name(path: str, name: str) -> bool:
    """Agents differ in whether they keep runs of dashes, and in the case of a drive letter."""
    return _words(path) == _words(name)


def folder_named(name: str, *, windows: bool = os.name == "nt") -> str:
    """The folder that a name such as -Users-me-my-app stands for, or "" if there is no telling.

    Where the folder is gone, what is left of the name is taken as one folder in the deepest found.
    """
    root, rest = "/", name.strip("-")
    drive = re.match("([A-Za-z])-+(.*)", rest)
    if drive and (windows or rest[1:3] == "--" or drive[2].startswith("Users-")):
        root, rest = f"{drive[1].upper()}:\\", drive[2]
    kind = PurePosixPath if root == "/" else PureWindowsPath
    folder, left = _deepest(root, rest, dashed(name))
    if folder == root:  # another machine's: only a home folder has a known shape
        home = re.fullmatch("(Users|home)-([^-]+)-*(.*)", rest)
        return str(kind(root, *home.groups())) if home else ""
    return str(kind(folder, left))


def folder_above(paths: Iterable[str], is_it: Callable[[str], bool]) -> str:
    """The first folder that `is_it` accepts, at or above one of some paths of any system."""
    for text in paths:
        path = PureWindowsPath(text) if _DRIVE.match(text) else PurePosixPath(text)
        if path.is_absolute() and len(text) < 1024:
            for folder in map(str, (path, *path.parents)):
                if is_it(folder):
                    return folder
    return ""


def path_of_uri(uri: str) -> str:
    """The path in a file: or remote address, as its own system writes it."""
    try:
        path = unquote(urlsplit(uri).path)
    except ValueError:
        return ""
    return str(PureWindowsPath(path[1:])) if _DRIVE.match(path, 1) else path


def _words(text: str) -> list[str]:
    return re.findall("[a-z0-9]+", dashed(text).lower())


def _deepest(folder: str, rest: str, whole: str) -> tuple[str, str]:
    """The existing folder that uses up most of `rest`, and what it leaves."""
    found = [(folder, rest)]
    for child in _children(folder, rest):
        if _words(name := os.path.basename(child)):
            start = re.match(rf"(?i)[\W_]*{'[^a-z0-9]+'.join(_words(name))}(?:[\W_]+|$)", rest)
            if start:
                found.append(_deepest(child, rest[start.end() :], whole))
        elif whole.startswith(dashed(child)) and not os.path.islink(child):  # such as a CJK name
            found.append(_deepest(child, rest, whole))
    return min(found, key=lambda one: (len(one[1]), dashed(one[0]) != whole, len(one[0]), one[0]))


def _children(folder: str, rest: str) -> list[str]:
    """The subfolders whose name could come next."""
    words = _words(rest)
    children = (child for child in subfolders(folder, []) if child.isprintable())
    named = ((child, _words(os.path.basename(child))) for child in children)
    return [child for child, own in named if own == words[: len(own)]]
