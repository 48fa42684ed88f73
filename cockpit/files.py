"""Reading files as people save them, and writing files so that no reader sees half of one."""

from __future__ import annotations

import codecs
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from cockpit.errors import CockpitError
from cockpit.locks import move_over

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def encoding_of(data: bytes) -> str:
    """The encoding that a byte order mark names, else UTF-8."""
    return next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")


def decode(data: bytes, name: object) -> str:
    """Text with LF line ends. `name` stands for the input in an error."""
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        raise CockpitError(f"{name} is not UTF-8 or UTF-16 text (byte {error.start})") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    return decode(path.read_bytes(), path)


def make_private_folder(folder: Path) -> None:
    """Create a folder, and its missing parents, for this user alone."""
    if not folder.is_dir():
        if folder.parent != folder:
            make_private_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Replace a file whole. It keeps its mode, a link stays a link, and a new file is private."""
    if path.exists() and not path.is_file():  # a device or a pipe must stay one
        with path.open("wb") as file:
            yield file
        return
    target = Path(os.path.realpath(path))
    make_private_folder(target.parent)
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            yield file
        if target.exists():
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        move_over(draft, target)
    except OSError as error:
        error.filename = str(path)  # the person knows of no draft
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)
