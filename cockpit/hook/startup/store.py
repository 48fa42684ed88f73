"""Compiled code and patterns, kept beside Python's own in `__pycache__`. They hold no user data."""

import marshal
import os
import sys

from cockpit.files import write_atomically
from cockpit.locks import FileLock

_FOLDER = os.path.join(os.path.dirname(__file__), "__pycache__")
_MOST_RECORDS = 600  # those of earlier releases pile up until then
_HEAD = 4  # bytes that give the size of the index, which the records follow


class Store:
    """Named records in one file."""

    def __init__(self, name: str) -> None:
        self._path = os.path.join(_FOLDER, f"{name}.{sys.implementation.cache_tag}.bin")
        self._owner = f"{sys.version} {sys.executable} {_FOLDER}"
        self._index: dict[str, tuple[int, int]] = {}
        self._records = memoryview(b"")
        try:
            with open(self._path, "rb") as file:
                content = memoryview(file.read())
            start = _HEAD + int.from_bytes(content[:_HEAD])
            owner, index = marshal.loads(content[_HEAD:start])
        except (OSError, ValueError, EOFError, TypeError):
            return
        if owner == self._owner and isinstance(index, dict):
            self._index, self._records = index, content[start:]

    @property
    def is_writable(self) -> bool:
        return os.access(_FOLDER, os.W_OK)

    def get(self, name: str) -> memoryview:
        """Empty if there is none."""
        start, end = self._index.get(name, (0, 0))
        return self._records[start:end]

    def add(self, news: dict[str, bytes]) -> None:
        if not news:
            return
        kept = self._index if len(self._index) < _MOST_RECORDS else {}
        records = {name: bytes(self.get(name)) for name in kept} | news
        index, offset = {}, 0
        for name, record in records.items():
            index[name], offset = (offset, offset + len(record)), offset + len(record)
        head = marshal.dumps((self._owner, index))
        content = b"".join([len(head).to_bytes(_HEAD), head, *records.values()])
        try:
            with FileLock(f"{self._path}.lock"):
                write_atomically(self._path, content)
        except OSError:  # another hook is saving the same, or the folder cannot be written
            return
