"""Takes what changed in the agents' stores into the archive, and from there into the index."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from cockpit.history.admission import awaits_parent
from cockpit.history.changes import changed, unread
from cockpit.history.database import DamagedError, damage_report, is_damage
from cockpit.history.discovery import Store, discover_installed
from cockpit.history.index.writing import IndexWriter, abandon_index
from cockpit.history.upkeep import apply_exclusions, apply_rules, scrub_if_due
from cockpit.history.writer import BusyError, Writer, open_writer, writer_lock
from cockpit.parsers import AGENTS
from cockpit.workspace import Workspace

if TYPE_CHECKING:
    from cockpit.history.intake import Job

Progress = Callable[[float], None]  # is given the share that is done
# How much of the search index to bring up to date. Merging tidies it, and can take seconds.
Indexing = Literal["none", "quick", "merged", "rebuilt"]

_COMMIT_SECONDS = 0.25


class CatchUp(Struct):
    read: int = 0  # transcripts that changed
    busy: bool = False  # another process is indexing, so nothing was done
    problems: list[str] = []  # files that could not be read
    known_problems: list[str] = []  # and those that are as they were when that last happened
    repairs: list[str] = []


def catch_up(
    workspace: Workspace,
    indexing: Indexing = "quick",
    *,
    wait: float = 0,
    progress: Progress = lambda _: None,
) -> CatchUp:
    """Archives and indexes what changed, after up to `wait` seconds for another writer."""
    outcome = CatchUp()
    try:
        with writer_lock(workspace.paths, wait):
            try:
                _run(workspace, indexing, progress, outcome)
            except DamagedError:
                _run(workspace, indexing, progress, outcome)
    except BusyError:
        outcome.busy = True
    return outcome


@contextmanager
def sound_writer(workspace: Workspace, repairs: list[str]) -> Iterator[Writer]:
    """Repairs the archive and applies today's rules first. The caller holds the lock."""
    report = damage_report(workspace.paths.archive)
    if report.exists():
        from cockpit.history.salvage import salvage

        repairs.append(salvage(workspace))
    try:
        with open_writer(workspace) as writer:
            apply_rules(writer)
            apply_exclusions(writer)
            scrub_if_due(writer)
            yield writer
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        report.touch(0o600)
        raise DamagedError(
            f"the archive is damaged ({error}); `cockpit index` repairs it"
        ) from None


def _run(workspace: Workspace, indexing: Indexing, progress: Progress, outcome: CatchUp) -> None:
    with sound_writer(workspace, outcome.repairs) as writer:
        if indexing == "rebuilt":
            abandon_index(writer)
        index = None if indexing == "none" else IndexWriter(writer, outcome.repairs)
        try:
            *central, beside_projects = AGENTS
            run = _Run(writer, index, outcome, anew=indexing == "rebuilt")
            run.take_in(discover_installed(workspace, central), progress)
            stores = discover_installed(workspace, [beside_projects], writer.archive.folders())
            run.take_in(stores, lambda _: None)
            if index:
                index.add_all_due(progress)
                index.finish(merge=indexing != "quick")
        finally:
            if index:
                index.close()


class _Run(Struct):
    writer: Writer
    index: IndexWriter | None
    outcome: CatchUp
    anew: bool

    def take_in(self, stores: list[Store], progress: Progress) -> None:
        outcome = self.outcome
        outcome.problems += [problem for store in stores for problem in store.problems]
        if not (sources := [source for store in stores for source in store.sources]):
            return
        if due := sources if self.anew else changed(self.writer.archive, sources):
            from cockpit.history.sources import jobs_for  # not for a search that finds nothing new

            jobs = jobs_for(self.writer, due, anew=self.anew)
            waiting = self._read(jobs, progress, is_last_pass=False)
            self._read(waiting[::-1], lambda _: None, is_last_pass=True)
        just_read = tuple(f"{source.path}: " for source in due)
        for problem in unread(self.writer.archive, sources):
            named = outcome.problems if problem.startswith(just_read) else outcome.known_problems
            named.append(problem)

    def _read(self, jobs: list[Job], progress: Progress, *, is_last_pass: bool) -> list[Job]:
        """Returns the subagents that must wait to learn whether their session is excluded."""
        from cockpit.history.sources import keep
        from cockpit.history.workers import take_in_each

        writer, waiting = self.writer, []
        total, done = sum(job.source.size + 1 for job in jobs), 0
        committed = time.monotonic()
        for job, intake in zip(jobs, take_in_each(jobs), strict=True):
            if not is_last_pass and awaits_parent(writer, intake.info.parent):
                waiting.append(job)
            elif number := keep(writer, intake):
                self.outcome.read += 1
                if self.index:
                    self.index.add(number)
            done += job.source.size + 1
            if time.monotonic() - committed > _COMMIT_SECONDS:
                writer.connection.commit()
                committed = time.monotonic()
                progress(done / total)
        writer.connection.commit()
        return waiting
