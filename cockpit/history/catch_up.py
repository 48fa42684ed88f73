"""Takes what changed in the agents' stores into the archive, and from there into the index."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

from msgspec import Struct

from cockpit.history.database import DamagedError, damage_report, is_damage
from cockpit.history.discovery import Store, discover_installed
from cockpit.history.index.writing import IndexWriter, abandon_index
from cockpit.history.sources import due_jobs, keep
from cockpit.history.upkeep import apply_exclusions, apply_rules, scrub_if_due
from cockpit.history.workers import take_in_each
from cockpit.history.writer import BusyError, Writer, open_writer, writer_lock
from cockpit.parsers import AGENTS
from cockpit.workspace import Workspace

Progress = Callable[[float], None]  # is given the share that is done
# How much of the search index to bring up to date. Merging tidies it, and can take seconds.
Indexing = Literal["none", "quick", "merged", "rebuilt"]

_COMMIT_SECONDS = 0.25


class CatchUp(Struct):
    read: int = 0  # transcripts that changed
    busy: bool = False  # another process is indexing, so nothing was done
    problems: list[str] = []  # files that could not be read
    repairs: list[str] = []


def catch_up(
    workspace: Workspace,
    indexing: Indexing = "quick",
    *,
    wait: float = 0,
    progress: Progress = lambda _: None,
) -> CatchUp:
    """`wait` is how many seconds to wait for another writer."""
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
            writer.connection.execute("UPDATE sources SET stamp = ''")
        index = None if indexing == "none" else IndexWriter(writer, outcome.repairs)
        try:
            *central, beside_projects = AGENTS
            _take_in(writer, index, discover_installed(workspace, central), progress, outcome)
            stores = discover_installed(workspace, [beside_projects], writer.archive.folders())
            _take_in(writer, index, stores, lambda _: None, outcome)
            if index:
                index.add_all_due(progress)
                index.finish(merge=indexing != "quick")
        finally:
            if index:
                index.close()


def _take_in(
    writer: Writer,
    index: IndexWriter | None,
    stores: list[Store],
    progress: Progress,
    outcome: CatchUp,
) -> None:
    outcome.problems += [problem for store in stores for problem in store.problems]
    sources = [source for store in stores for source in store.sources]
    jobs = due_jobs(writer, sources) if sources else []
    total, done = sum(job.source.size + 1 for job in jobs), 0
    committed = time.monotonic()
    for intake in take_in_each(jobs):
        if intake.problem:
            outcome.problems.append(f"{intake.source.path}: {intake.problem}")
        if number := keep(writer, intake):
            outcome.read += 1
            if index:
                index.add(number)
        done += intake.source.size + 1
        if time.monotonic() - committed > _COMMIT_SECONDS:
            writer.connection.commit()
            committed = time.monotonic()
            progress(done / total)
    writer.connection.commit()
