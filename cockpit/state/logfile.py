"""A file of JSON lines that many hooks append to, and that never outgrows its limit."""

from __future__ import annotations

import json
import os
import time

from cockpit.files import make_private_folder, private, remove_drafts, write_atomically
from cockpit.locks import FileLock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

FAULTS = "faults.jsonl"
INJECTIONS = "injections.jsonl"
SIZE_LIMIT = 4 * 2**20


class LogFile:
    def __init__(self, path: str) -> None:
        self._path = path
        self._lock = FileLock(f"{path}.lock", wait=2)

    def append(self, **fields: str) -> None:
        """Adds a dated line. The fields must be redacted already."""
        make_private_folder(os.path.dirname(self._path))
        line = json.dumps({"time": round(time.time(), 3), **fields}, ensure_ascii=False)
        with self._lock:
            with open(self._path, "a+b", opener=private) as file:
                file.seek(max(0, file.tell() - 1))
                mend = b"" if file.read(1) in (b"", b"\n") else b"\n"  # after a torn line
                file.write(mend + line.encode(errors="replace") + b"\n")
                is_full = file.tell() > SIZE_LIMIT
            if is_full:
                lines = self.lines()
                write_atomically(self._path, b"".join(lines[len(lines) // 2 :]))

    def lines(self) -> list[bytes]:
        if not os.path.isfile(self._path):
            return []
        with open(self._path, "rb") as file:
            return file.readlines()

    def keep(self, is_kept: Callable[[bytes], bool]) -> None:
        if os.path.isfile(self._path):
            with self._lock:
                remove_drafts(self._path)
                write_atomically(self._path, b"".join([x for x in self.lines() if is_kept(x)]))
