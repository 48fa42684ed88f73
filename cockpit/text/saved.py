"""Reads text as people save it, and changes their files without changing how they are saved."""

from __future__ import annotations

import os
import re
import stat
from pathlib import Path
from typing import IO

from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.files import write_atomically

INPUT_LIMIT = 50_000_000


class Decoded(Struct, frozen=True):
    text: str  # with its own line ends
    encoding: str


def decode(data: bytes, name: object = None) -> Decoded:
    """Turns UTF-8, or UTF-16 with its mark, into text.

    A bad byte becomes U+FFFD. Given the input's `name`, it is a CockpitError instead.
    """
    import webencodings

    try:
        text, encoding = webencodings.decode(data, "utf-8", "strict" if name else "replace")
    except UnicodeDecodeError as error:
        raise CockpitError(f"{name} is not UTF-8 or UTF-16 text (byte {error.start})") from None
    return Decoded(text, encoding.name)


def plain_text(data: bytes, name: object = None) -> str:
    """As `decode`, with LF line ends."""
    return decode(data, name).text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    with path.open("rb") as file:
        return plain_text(read_input(file, path), path)


def read_input(file: IO[bytes], name: object, limit: int = INPUT_LIMIT) -> bytes:
    """All of a file or a pipe, which may be endless. Raises CockpitError past the limit."""
    data = file.read(limit + 1)
    if len(data) > limit:
        raise CockpitError(f"{name} is larger than {limit // 1_000_000} MB")
    return data


def line_end_of(text: str) -> str:
    """The line end of the text's first line."""
    found = re.search(r"\r\n|\r|\n", text)
    return found[0] if found else "\n"


class SavedText(Struct, frozen=True):
    """Somebody else's file, whose encoding, link and mode stay as they are when it is replaced."""

    path: Path
    data: bytes | None  # None if there is no such file
    text: str = ""  # with its own line ends
    encoding: str = "utf-8"

    @classmethod
    def load(cls, path: Path) -> SavedText:
        if not path.exists():
            return cls(path, None)
        if not path.is_file():
            raise CockpitError(f"{path} is not a regular file")
        decoded = decode(data := path.read_bytes(), path)
        return cls(path, data, decoded.text, decoded.encoding)

    def check_writable(self) -> None:
        """Raises CockpitError for a read-only file, which a rename would get round."""
        target = Path(os.path.realpath(self.path))
        if self.data is not None and not target.stat().st_mode & stat.S_IWUSR:
            raise CockpitError(f"{target} is read-only")
        folder = next(parent for parent in target.parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise CockpitError(f"{target} cannot be written: {folder} is not a writable folder")

    def replace(self, text: str) -> None:
        self.check_writable()
        if SavedText.load(self.path).data != self.data:
            raise CockpitError(f"another program has just changed {self.path}; try again")
        mark = (self.data or b"").removesuffix(self.text.encode(self.encoding))
        write_atomically(self.path, mark + text.encode(self.encoding))

    def replace_shared(self, text: str) -> None:
        """As `replace`, for a project's file: a new one is not private, as one of ours would be."""
        if self.data is None and not self.path.exists():
            self.check_writable()
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.write_bytes(text.encode())
        else:
            self.replace(text)
