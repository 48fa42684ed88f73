"""The state of the stores, the archive and the index, for `cockpit doctor`."""

from __future__ import annotations

from pathlib import Path

from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.history.archive import Archive
from cockpit.history.changes import HARMLESS, NO_CONVERSATION, source_key
from cockpit.history.database import damage_report
from cockpit.history.discovery import discover
from cockpit.history.index.schema import current_folder, is_reported_damaged, verify
from cockpit.history.salvage import set_aside_archives
from cockpit.workspace import Workspace


class StoreHealth(Struct):
    agent: str
    label: str
    roots: list[Path]  # where cockpit looked
    files: int
    sessions: int  # in the archive, those whose files are gone included
    skipped_lines: int = 0
    unread: int = 0  # files that no catch-up has reached yet
    empty: list[str] = []  # files with no conversation, which is no fault
    problems: list[str] = []  # files and folders that could not be read, each with the cause


class ArchiveHealth(Struct):
    sessions: int = 0
    archive_bytes: int = 0
    index_bytes: int = 0
    unindexed: int = 0  # transcripts that search does not cover yet
    archive_fault: str = ""  # each says how to mend it
    index_fault: str = ""
    set_aside: list[Path] = []  # damaged archives, kept in case more can be saved


def store_health(workspace: Workspace) -> list[StoreHealth]:
    """What each agent's store gave at the last catch-up."""
    archive = Archive(workspace.paths)
    known = {key: rest for key, *rest in archive.rows("SELECT key, skipped, verdict FROM sources")}
    counts = dict(
        archive.rows("SELECT agent, count(*) FROM transcripts WHERE subagent = '' GROUP BY 1")
    )
    report = []
    for store in discover(workspace, archive.folders()):
        parser = store.parser
        health = StoreHealth(
            parser.name, parser.label, store.roots, len(store.sources), counts.get(parser.name, 0)
        )
        health.problems += store.problems
        for source in store.sources:
            skipped, verdict = known.get(source_key(source), (0, None))
            health.skipped_lines += skipped
            if verdict is None:
                health.unread += 1
            elif verdict == NO_CONVERSATION:
                health.empty.append(str(source.path))
            elif verdict not in HARMLESS:
                health.problems.append(f"{source.path}: {verdict}")
        report.append(health)
    return report


def archive_health(workspace: Workspace) -> ArchiveHealth:
    """Reads all of the archive. Damage that it finds is mended by the next catch-up."""
    paths, archive = workspace.paths, Archive(workspace.paths)
    health = ArchiveHealth(set_aside=set_aside_archives(paths))
    health.archive_bytes = sum(file.stat().st_size for file in paths.data.glob("archive.db*"))
    try:
        if archive.rows("PRAGMA quick_check(1)") not in ([], [("ok",)]):
            damage_report(paths.archive).touch(0o600)
            raise CockpitError("the archive is damaged; `cockpit index` repairs it")
        for number, subagent, is_due in archive.rows(
            "SELECT number, subagent, indexed != length AND NOT hidden FROM transcripts"
        ):
            health.sessions += not subagent
            health.unindexed += is_due
            for _ in archive.stream(number):  # checks each chunk's checksum
                pass
    except CockpitError as error:
        health.archive_fault = str(error)
        return health
    if archive.count() > health.unindexed:
        _check_index(archive, health)
    return health


def _check_index(archive: Archive, health: ArchiveHealth) -> None:
    folder = current_folder(archive)
    try:
        if folder is None or is_reported_damaged(folder):
            raise CockpitError("the search index is missing, damaged or outdated")
        verify(folder)
        health.index_bytes = sum(file.stat().st_size for file in folder.iterdir())
    except (CockpitError, OSError) as error:
        health.index_fault = f"{error}; `cockpit index` builds it again"
