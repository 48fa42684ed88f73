"""Which project a folder belongs to, and when two paths mean the same folder."""

from __future__ import annotations

import os
import posixpath
import re
import unicodedata
from fnmatch import fnmatchcase
from functools import lru_cache

_AGENT_WORKTREE = r"[\\/](?:\.claude[\\/]worktrees|\.worktrees)[\\/]"
_GIT_WORKTREE = r"gitdir: (.+?)(?:[\\/]\.git)?[\\/]worktrees[\\/][^\\/]+\s*"
_DRIVE = re.compile(r"^(?://\?/)?([a-z]):(?=/|$)")
_MOUNTED_DRIVE = re.compile(r"^/(?:mnt|cygdrive)(?=/[a-z]/)")  # as WSL and Cygwin write it


def project_of(cwd: str) -> str:
    """The root of the repository around `cwd` (the main one, for a worktree), else `cwd`."""
    folder = start = re.split(_AGENT_WORKTREE, cwd)[0]
    while _is_native(folder):
        if os.path.exists(marker := os.path.join(folder, ".git")):
            # A home folder kept in git does not make everything in it one project.
            if folder == start or folder != os.path.expanduser("~"):
                start = _main_repository(marker) or folder
            break
        if (parent := os.path.dirname(folder)) == folder:
            break
        folder = parent
    return unicodedata.normalize("NFC", start)


def checkout_of(cwd: str) -> str:
    """The root of the working tree around `cwd`, which may be a worktree. Else `cwd`."""
    folder, home = cwd, os.path.expanduser("~")
    while os.path.isdir(folder) and folder not in (os.path.dirname(folder), home):
        if os.path.exists(os.path.join(folder, ".git")):
            return folder
        folder = os.path.dirname(folder)
    return cwd


def project_name(project: str) -> str:
    """The last part of a path that any system wrote."""
    return re.split(r"[\\/]", project.rstrip("\\/"))[-1]


def folder_key(path: str) -> str:
    """The same for every spelling of one folder, whichever system wrote it."""
    return _spellings(path)[-1]


def is_same_folder(first: str, second: str) -> bool:
    return folder_key(first) == folder_key(second)


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it, as they are written or with links followed."""
    return any(
        one.startswith(other) for one in _spellings(path) for other in _spellings(folder) if other
    )


def fits(path: str, rule: str) -> bool:
    """Whether `path` is or lies below what a person wrote: a path, the end of one, or a glob."""
    rule = os.path.expanduser(rule)
    for pattern in filter(None, _spellings(rule)):
        start = "" if pattern.startswith("/") else "*/"
        for one in (f"/{x}" if start else x for x in _spellings(path)):
            is_literal = f"/{pattern}" in one if start else one.startswith(pattern)
            if is_literal or _fits_glob(one, start, pattern):
                return True
    return False


def relative_path(path: str, folder: str) -> str:
    """`path` as seen from `folder`, for display. Whole if it is not written below that."""
    prefix = folder.rstrip("\\/")
    is_below = prefix and _folded(path[: len(prefix)]) == _folded(prefix)
    return (
        path[len(prefix) + 1 :] or path if is_below and path[len(prefix) :][:1] in "\\/" else path
    )


def path_pattern(path: str) -> str:
    """A regex for `path` in a text. On Windows, programs write it with either slash."""
    return r"[\\/]".join(map(re.escape, re.split(r"[\\/]", path)))


def from_home(text: str, home: object = None) -> str:
    """With `~` for the home folder, whose name is the person's and differs between machines."""
    folder = str(home or os.path.expanduser("~")).rstrip("\\/")
    return re.sub(rf"(?<![\w/]){path_pattern(folder)}(?![\w.-])", "~", text) if folder else text


def _fits_glob(folder: str, start: str, pattern: str) -> bool:
    if "/" in pattern[:-1]:
        return fnmatchcase(folder, f"{start}{pattern}*")
    return any(fnmatchcase(f"{name}/", pattern) for name in folder.split("/") if name)


@lru_cache(maxsize=4096)
def _spellings(path: str) -> tuple[str, ...]:
    """As written, with its links followed, and with a mounted drive as Windows has it."""
    real = os.path.realpath(path) if _is_native(path) and "\0" not in path else path
    return _folded(path), _folded(real), _MOUNTED_DRIVE.sub("", _folded(real))


def _is_native(path: str) -> bool:
    """Whether it is a whole path of this system. Windows would put /srv on the current drive."""
    return os.path.isabs(path) and (os.name != "nt" or bool(os.path.splitdrive(path)[0]))


def _folded(path: str) -> str:
    """In lower case, as a usual Mac or Windows disk compares. C:\\a becomes /c/a/."""
    if not path:
        return ""
    text = unicodedata.normalize("NFC", path).casefold().replace("\\", "/")
    return posixpath.normpath(_DRIVE.sub(r"/\1", text)).replace("//", "/").rstrip("/") + "/"


def _main_repository(marker: str) -> str | None:
    if not os.path.isfile(marker):
        return None
    try:
        with open(marker, encoding="utf-8", errors="replace") as file:
            link = re.fullmatch(_GIT_WORKTREE, file.read(4096))
    except OSError:
        return None
    return os.path.normpath(os.path.join(os.path.dirname(marker), link[1])) if link else None
