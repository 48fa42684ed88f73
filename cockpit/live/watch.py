"""Keeps the list of transcripts current at almost no cost.

Followed files are looked at on every poll, other recent files and their folders once a second,
and older folders in turn. A full scan runs only on a hint or a long timer, each in proportion to
what the last one cost.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import chain, cycle, islice
from typing import TypeVar

from msgspec import Struct

from cockpit.history.discovery import discover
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
_SLOW_SECONDS = 0.03  # a scan that took longer is done aside from then on

_Value = TypeVar("_Value")


class _Scan(Struct):
    sources: dict[str, Source]  # the newest first
    problems: list[str]
    folder_stamps: dict[str, str]
    cost: float  # in seconds of CPU


class StoreWatch:
    """One agent's transcripts."""

    def __init__(self, workspace: Workspace, parser: Parser) -> None:
        self._workspace, self.parser = workspace, parser
        self.sources: dict[str, Source] = {}
        self.problems: list[str] = []
        self._recent: list[str] = []
        self._file_stamps: dict[str, list[str]] = {}
        self._folder_stamps: dict[str, str] = {}
        self._older: Iterator[str] = iter(())
        self._naming: dict[str, list[str]] = {}
        self._slow_scan: Future[_Scan] | None = None
        self._scanned, self._cost = float("-inf"), 0.0  # of the last scan
        self._hints: set[_Pace] = {_ROUTINE}
        self._expects_file = False

    def expect_new_file(self) -> None:
        self._expects_file = True
        self._hints.add(_NEW_FILE)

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
        watched = () if self._slow_scan else dict.fromkeys(folders)  # which will stamp them anew
        if any(file_stamp(folder) != stamps[folder] for folder in watched):
            self.expect_new_file()
        return self.check(self._recent)

    def naming(self, text: str) -> list[Source]:
        """Those with `text` in their key, or with a file of that path."""
        if text not in self._naming:
            sources = self.sources.values()
            self._naming[text] = [s.key for s in sources if text in s.key or text in s.files]
        return [self.sources[key] for key in self._naming[text]]

    def scan_if_due(self, folders: Collection[str]) -> bool:
        """True if a scan found a difference."""
        if self._slow_scan and self._slow_scan.done():
            scan, self._slow_scan = self._slow_scan, None
            self._file_stamps.clear()  # a file may have grown since the scan passed it
            return self._take(scan.result())
        pause = min(max(least, multiple * self._cost) for least, multiple in self._hints)
        if self._slow_scan or time.monotonic() < self._scanned + pause:
            return False
        self._scanned = time.monotonic()
        # The hint may have been a new folder, which is not watched until it has its first file.
        self._hints = {_ACTIVITY if self._expects_file else _ROUTINE}
        self._expects_file = False
        work = partial(_scan, self._workspace, self.parser, folders, self._folder_stamps)
        if self._cost < _SLOW_SECONDS:
            return self._take(work())
        self._slow_scan = run_in_thread(work)
        return False

    def _take(self, scan: _Scan) -> bool:
        is_different = (scan.sources, scan.problems) != (self.sources, self.problems)
        if scan.sources.keys() != self.sources.keys():
            self._naming.clear()
        self.sources, self.problems = scan.sources, scan.problems
        self._recent = list(islice(scan.sources, _RECENT_FILES))
        self._folder_stamps, self._cost = scan.folder_stamps, scan.cost
        self._older = cycle(list(scan.folder_stamps)[_RECENT_FOLDERS:])
        return is_different

    def _refresh(self, source: Source) -> bool:
        found = self.parser.refresh(source)
        if found is None:
            self.expect_new_file()  # it may have moved; the scan decides
            return False
        if found != source:
            self.sources[source.key] = found
            self._hints.add(_ACTIVITY)
        return found != source


def _scan(
    workspace: Workspace, parser: Parser, folders: Collection[str], watched: Iterable[str]
) -> _Scan:
    start = time.thread_time()
    # Stamped before the scan, so that a file made during it is not missed.
    before = {folder: file_stamp(folder) for folder in watched}
    (store,) = discover(workspace, folders, [parser])
    sources = {s.key: s for s in sorted(store.sources, key=lambda source: -source.modified)}
    roots = list(map(str, store.roots))
    stamps = {f: before.get(f) or file_stamp(f) for f in _folders_of(sources.values(), roots)}
    return _Scan(sources, store.problems, stamps, time.thread_time() - start)


def _folders_of(sources: Iterable[Source], roots: list[str]) -> list[str]:
    """The roots, and then the folders between them and each source, in the sources' order."""
    folders, starts = dict.fromkeys(roots), tuple(roots)
    for source in sources:
        folder = os.path.dirname(source.files[0])
        while folder not in folders and folder.startswith(starts):
            folders[folder] = None
            folder = os.path.dirname(folder)
    return list(folders)


def run_in_thread(work: Callable[[], _Value]) -> Future[_Value]:
    """Does slow work beside the polls, in a thread that Python waits for before it ends."""
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work)
    pool.shutdown(wait=False)
    return future
