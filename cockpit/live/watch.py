"""Keeps the list of transcripts current at almost no cost.

Followed files are looked at on every poll, other recent files and their folders once a second,
and older folders in turn. A full scan runs only on a hint or a long timer, each in proportion to
what the last one cost.
"""

from __future__ import annotations

import os
import time
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, cycle, islice

from cockpit.history.discovery import discover
from cockpit.parsers import all_parsers
from cockpit.parsers.base import Parser, Source, file_stamp
from cockpit.workspace import Workspace

_RECENT_FILES = 30
_RECENT_FOLDERS = 30
_OLDER_FOLDERS = 20  # a second, in turn
# The least pause before a scan, in seconds, and as a multiple of the last one's cost.
_Pace = tuple[float, float]
_NEW_FILE: _Pace = (0.3, 20)
_ACTIVITY: _Pace = (2, 200)  # a busy session may have started a subagent in a folder of its own
_ROUTINE: _Pace = (30, 2000)


class StoreWatch:
    """One agent's transcripts."""

    def __init__(self, workspace: Workspace, parser: Parser) -> None:
        self._workspace, self.parser = workspace, parser
        self.sources: dict[str, Source] = {}
        self.roots: list[str] = []
        self.problems: list[str] = []
        self._recent: list[str] = []
        self._file_stamps: dict[str, list[str]] = {}
        self._folder_stamps: dict[str, str] = {}
        self._older: Iterator[str] = iter(())
        self._scanned = self._cost = self._due = 0.0
        self._expects_file = False

    def expect_new_file(self) -> None:
        self._expects_file = True
        self._schedule(_NEW_FILE)

    def check(self, keys: Iterable[str]) -> bool:
        """Brings these sources up to date. True if any changed."""
        changed = False
        for source in filter(None, map(self.sources.get, keys)):
            stamps = [file_stamp(file) for file in source.files]
            if stamps != self._file_stamps.get(source.key):
                self._file_stamps[source.key] = stamps
                changed |= self._refresh(source)
        return changed

    def check_recent(self) -> bool:
        stamps = self._folder_stamps
        folders = chain(islice(stamps, _RECENT_FOLDERS), islice(self._older, _OLDER_FOLDERS))
        if any(file_stamp(folder) != stamps[folder] for folder in dict.fromkeys(folders)):
            self.expect_new_file()
        return self.check(self._recent)

    def scan_if_due(self, folders: Collection[str]) -> bool:
        """True if the scan found a difference."""
        if (start := time.monotonic()) < self._due:
            return False
        spent = time.thread_time()
        # Stamped before the scan, so that a file made during it is not missed.
        stamps = {folder: file_stamp(folder) for folder in self._folder_stamps}
        (store,) = discover(self._workspace, folders, [self.parser])
        before = self.sources, self.problems
        newest_first = sorted(store.sources, key=lambda source: -source.modified)
        self.sources = {source.key: source for source in newest_first}
        self.roots, self.problems = list(map(str, store.roots)), store.problems
        self._recent = [source.key for source in newest_first[:_RECENT_FILES]]
        watched = self._folders_of(newest_first)
        self._folder_stamps = {path: stamps.get(path) or file_stamp(path) for path in watched}
        self._older = cycle(watched[_RECENT_FOLDERS:])
        self._scanned, self._cost, self._due = start, time.thread_time() - spent, float("inf")
        # The hint may have been a new folder, which is not watched until it has its first file.
        self._schedule(_ACTIVITY if self._expects_file else _ROUTINE)
        self._expects_file = False
        return before != (self.sources, self.problems)

    def _refresh(self, source: Source) -> bool:
        found = self.parser.refresh(source)
        if found is None:
            self.expect_new_file()  # it may have moved; the scan decides
            return False
        if found != source:
            self.sources[source.key] = found
            self._schedule(_ACTIVITY)
        return found != source

    def _schedule(self, pace: _Pace) -> None:
        least, multiple = pace
        self._due = min(self._due, self._scanned + max(least, multiple * self._cost))

    def _folders_of(self, sources: list[Source]) -> list[str]:
        """The roots, and then the folders between them and each source, in the sources' order."""
        folders, roots = dict.fromkeys(self.roots), tuple(self.roots)
        for source in sources:
            folder = os.path.dirname(source.files[0])
            while folder not in folders and folder.startswith(roots):
                folders[folder] = None
                folder = os.path.dirname(folder)
        return list(folders)


def watch_stores(workspace: Workspace) -> dict[str, StoreWatch]:
    return {parser.name: StoreWatch(workspace, parser) for parser in all_parsers()}
