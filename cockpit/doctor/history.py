"""Checks of the agents' stores, the archive and the search index."""

from __future__ import annotations

from collections.abc import Iterator

from cockpit.doctor.diagnosis import Diagnosis, fault
from cockpit.history.catch_up import Progress, catch_up
from cockpit.history.health import StoreHealth, archive_health, store_health
from cockpit.text.display import plural
from cockpit.workspace import Workspace


def take_in_changes(workspace: Workspace, progress: Progress) -> Iterator[Diagnosis]:
    outcome = catch_up(workspace, progress=progress)
    for repair in outcome.repairs:
        yield Diagnosis("warning", "repaired", repair)
    if outcome.busy:
        text = "another cockpit is at it; these figures may be behind"
        yield Diagnosis("advice", "indexing", text)


def check_stores(workspace: Workspace) -> Iterator[Diagnosis]:
    stores = store_health(workspace)
    absent = [store for store in stores if not (store.files or store.sessions or store.problems)]
    for store in stores:
        if store not in absent:
            yield from _check_store(store)
    if absent:
        places = [f"{store.label}: looked in {root}" for store in absent for root in store.roots]
        names = ", ".join(store.label for store in absent)
        yield Diagnosis("ok", "nothing found", names, verbose_details=places)
    if not any(store.files or store.sessions for store in stores):
        mend = (
            "If it is elsewhere, add that folder to `roots` under [history], or see `cockpit demo`."
        )
        yield Diagnosis("advice", "history", "no agent's history was found", mend)


def check_archive(workspace: Workspace) -> Iterator[Diagnosis]:
    health = archive_health(workspace)
    if health.archive_fault:
        yield fault("archive", health.archive_fault)
        return
    size = f"{plural(health.sessions, 'session')}, {health.archive_bytes / 1e6:.1f} MB"
    yield Diagnosis("ok", "archive", size)
    if health.set_aside:
        text, kept = "damaged copies were set aside", list(map(str, health.set_aside))
        yield Diagnosis("advice", "archive", text, "Delete them if you miss no session.", kept)
    if health.index_fault:
        yield fault("index", health.index_fault)
    elif health.unindexed:
        text = f"search does not cover {plural(health.unindexed, 'transcript')} yet"
        yield Diagnosis("advice", "index", text, "Run `cockpit index`.")
    else:
        yield Diagnosis("ok", "index", f"up to date, {health.index_bytes / 1e6:.1f} MB")


def _check_store(store: StoreHealth) -> Iterator[Diagnosis]:
    counts = [
        f"{plural(store.sessions, 'session')} read",
        f"{plural(store.skipped_lines, 'line')} skipped",
    ]
    if store.empty:
        counts.append(f"{plural(len(store.empty), 'file')} with no conversation")
    if store.unread:
        counts.append(f"{plural(store.unread, 'file')} not read yet")
    text = ", ".join(counts) if store.files or store.sessions else "nothing found"
    roots = sorted(store.roots, key=lambda root: not root.exists())
    details = [f"looked in {root}" for root in roots]
    details += [f"no conversation: {path}" for path in store.empty]
    yield Diagnosis("ok", store.label, text, details=details)
    if store.problems:
        text = f"{plural(len(store.problems), 'file')} gave no session; the rest were read"
        mend = "Check each file's permissions, or move it away. A new format needs a newer cockpit."
        yield Diagnosis("warning", store.label, text, mend, store.problems)
