"""Writes private files, whole or not at all. The per-call hook uses it, so it imports little."""

from __future__ import annotations

import os
import stat
import time
from contextlib import contextmanager, suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import BinaryIO

Location = str | os.PathLike[str]
_DRAFT = ".tmp"


def make_private_folder(folder: Location) -> None:
    """Creates a folder, and its missing parents, for this user alone."""
    if not os.path.isdir(folder := os.path.abspath(folder)):
        if (parent := os.path.dirname(folder)) != folder:
            make_private_folder(parent)
        os.makedirs(folder, mode=0o700, exist_ok=True)


def private(path: str, flags: int) -> int:
    """An opener for `open` that creates a file for this user alone."""
    return os.open(path, flags, 0o600)


@contextmanager
def replacing(path: Location) -> Iterator[BinaryIO]:
    """Replaces a file whole. It keeps its mode, a link stays a link, and a new file is private."""
    if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe must stay one
        with open(path, "wb") as file:
            yield file
        return
    folder, name = os.path.split(target := os.path.realpath(path))
    make_private_folder(folder)
    draft = os.path.join(folder, f".{name}.{os.urandom(4).hex()}{_DRAFT}")
    try:
        with open(draft, "xb", opener=private) as file:
            yield file
        if os.path.exists(target):
            os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
        move_over(draft, target)
    except OSError as error:
        error.filename = os.fspath(path)  # the person knows of no draft
        raise
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)


def write_atomically(path: Location, content: str | bytes) -> None:
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def remove_drafts(path: Location) -> None:
    """Deletes what killed writers of `path` left. The caller holds the writers' lock."""
    folder, name = os.path.split(os.path.realpath(path))
    for other in os.listdir(folder):
        if other.startswith(f".{name}.") and other.endswith(_DRAFT):
            os.unlink(os.path.join(folder, other))


def move_over(draft: Location, target: Location) -> None:
    """Renames a file over another. Windows refuses while another process reads the target."""
    for _ in range(20):
        try:
            return os.replace(draft, target)
        except PermissionError:
            time.sleep(0.005)
    return os.replace(draft, target)
