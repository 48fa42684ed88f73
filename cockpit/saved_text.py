"""Changing a file that is somebody else's: its encoding, link and mode stay as they are."""

from __future__ import annotations

import codecs
import os
import re
import stat
from pathlib import Path

from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.files import write_atomically

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"": "utf-8",
}


def line_end_of(text: str) -> str:
    """That of its first line."""
    found = re.search(r"\r\n|\r|\n", text)
    return found[0] if found else "\n"


class SavedText(Struct, frozen=True):
    path: Path
    data: bytes | None  # None if there is no such file
    text: str  # with its own line ends
    mark: bytes

    @classmethod
    def load(cls, path: Path) -> SavedText:
        if not path.exists():
            return cls(path, None, "", b"")
        if not path.is_file():
            raise CockpitError(f"{path} is not a regular file")
        data = path.read_bytes()
        mark = next(mark for mark in _MARKS if data.startswith(mark))
        try:
            return cls(path, data, data[len(mark) :].decode(_MARKS[mark]), mark)
        except UnicodeDecodeError as error:
            raise CockpitError(f"{path} is not UTF-8 or UTF-16 text (byte {error.start})") from None

    def check_writable(self) -> None:
        """Renaming a new file over it would get round a read-only mode."""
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
        write_atomically(self.path, self.mark + text.encode(_MARKS[self.mark]))
