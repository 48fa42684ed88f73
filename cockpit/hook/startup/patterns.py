"""Keeps compiled regular expressions from one run of the hook to the next.

`re` has no public way to store one, so this records what it hands to its engine. Whatever is wrong
with a record, the pattern is compiled as usual.
"""

import _sre  # type: ignore[import-not-found]
import marshal
import re
import sys
from functools import cache

from cockpit.hook.startup.store import Store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PUNCTUATION = {code: " " for code in range(128) if not chr(code).isalnum()}


class PatternCache:
    def __init__(self) -> None:
        self._store = Store("patterns")
        self._news: dict[str, bytes] = {}
        self._latest: tuple[str | None, bytes] = None, b""
        if compiler := getattr(re, "_compiler", None):
            self._compile, self._assemble = compiler.compile, _sre.compile
            compiler.compile, _sre.compile = self._recall, self._record

    def save(self) -> None:
        self._store.add(self._news)

    def _recall(self, pattern: str, flags: int = 0) -> object:
        key = f"{flags:d} {pattern!r}"
        try:
            return self._assemble(pattern, *marshal.loads(self._store.get(key)))
        except (ValueError, EOFError, TypeError, RuntimeError, OverflowError):
            compiled = self._compile(pattern, flags)
        recorded, record = self._latest
        if recorded is pattern and _is_written_in_source(pattern):
            self._news[key] = record
        return compiled

    def _record(self, pattern: str, flags: int, code: list[int], *groups: "Any") -> object:
        self._latest = pattern, marshal.dumps((int(flags), list(map(int, code)), *groups))
        return self._assemble(pattern, flags, code, *groups)


@cache
def pattern_cache() -> PatternCache:
    """There is one to a process, as it stands in for the compiler of `re`."""
    return PatternCache()


def _is_written_in_source(pattern: str) -> bool:
    """A pattern with a word that its module's source lacks may hold a person's text."""
    frame = sys._getframe(2)
    while frame.f_back and frame.f_globals["__name__"] == "re":
        frame = frame.f_back
    if any(pattern is constant for constant in frame.f_globals.values()):
        return True
    try:
        with open(frame.f_code.co_filename, encoding="utf-8", errors="replace") as source:
            return _words(str(pattern)) <= _words(source.read())
    except OSError:
        return False


def _words(text: str) -> set[str]:
    return set(text.translate(_PUNCTUATION).split())
