"""What is in the vaults right now, and how to tell cheaply that it still is."""

from __future__ import annotations

import os
import stat

from msgspec import Struct

from cockpit.notes.note import Problem
from cockpit.notes.sources import Source
from cockpit.text.display import without_surrogates

WATCHED_NOTES = 100
_DEPTH_LIMIT = 20

Stamp = tuple[int, int, int]


class Watch(Struct):
    """Every folder, and the newest notes.

    A folder's stamp shows a note that was added, deleted, pulled or saved by renaming. Only an
    edit in place of an older note needs a look at every file.
    """

    sources: list[tuple[str, str]]
    stamps: list[tuple[bytes, Stamp | None]]

    def holds(self, sources: list[Source]) -> bool:
        return self.sources == _names(sources) and all(
            stamp_of(path) == stamp for path, stamp in self.stamps
        )


class Survey:
    """One look at every file."""

    def __init__(self, sources: list[Source]) -> None:
        self.files: dict[str, tuple[str, Stamp]] = {}  # by path: the source, and the stamp
        self.problems: list[Problem] = []
        self._sources = sources
        self._folders: dict[str, Stamp | None] = {}
        self._seen: set[str] = set()
        for source in sources:
            self._add_source(source)

    def newest_first(self) -> list[str]:
        return sorted(self.files, key=lambda path: (self.files[path][1][1], path), reverse=True)

    def watch(self) -> Watch:
        newest = {path: self.files[path][1] for path in self.newest_first()[:WATCHED_NOTES]}
        stamps = [(os.fsencode(path), stamp) for path, stamp in (self._folders | newest).items()]
        return Watch(_names(self._sources), stamps)

    def _add_source(self, source: Source) -> None:
        if source.is_subscription:
            self._folders[str(source.folder)] = stamp_of(str(source.folder))
        if source.is_sealed:
            self._refuse(str(source.folder), "sealed by Caveat, and only Caveat can open it")
        elif source.is_subscription and source.entries.is_symlink():
            self._refuse(str(source.entries), "a symbolic link in a subscription is not followed")
        else:
            self._add_folder(source, str(source.entries), _DEPTH_LIMIT)

    def _add_folder(self, source: Source, folder: str, depth: int) -> None:
        if not depth or (real := os.path.realpath(folder)) in self._seen:
            return
        self._seen.add(real)
        self._folders[folder] = stamp_of(folder)  # before the listing, so no change falls between
        try:
            with os.scandir(folder) as listing:
                entries = [entry for entry in listing if not entry.name.startswith(".")]
        except FileNotFoundError:
            return
        except OSError as error:
            self._refuse(folder, str(error.strerror))
            return
        for entry in entries:
            try:
                self._add_entry(source, entry, depth)
            except OSError as error:
                self._refuse(entry.path, str(error.strerror))
            except UnicodeError:
                self._refuse(entry.path, "its name is not UTF-8")

    def _add_entry(self, source: Source, entry: os.DirEntry[str], depth: int) -> None:
        entry.name.encode()
        if source.is_subscription and entry.is_symlink():
            self._refuse(entry.path, "a symbolic link in a subscription is not followed")
        elif entry.is_dir():
            self._add_folder(source, entry.path, depth - 1)
        elif entry.name.lower().endswith(".md"):
            status = os.stat(entry.path)
            if stat.S_ISREG(status.st_mode):
                self.files[entry.path] = source.name, _stamp(status)
            else:
                self._refuse(entry.path, "not a regular file")

    def _refuse(self, path: str, reason: str) -> None:
        self.problems.append(Problem(without_surrogates(path), reason))


def stamp_of(path: str | bytes) -> Stamp | None:
    try:
        return _stamp(os.stat(path))
    except OSError:
        return None


def _stamp(status: os.stat_result) -> Stamp:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _names(sources: list[Source]) -> list[tuple[str, str]]:
    return [(source.name, str(source.folder)) for source in sources]
