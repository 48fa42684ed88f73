"""Runs every check. One that cannot run is a fault of its own, and stops no other."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from cockpit.doctor.diagnosis import Diagnosis, fault
from cockpit.doctor.history import check_archive, check_stores, take_in_changes
from cockpit.doctor.own_files import check_app_fault, check_data_folder, check_hook_log, check_notes
from cockpit.doctor.wiring import check_compaction, check_wiring
from cockpit.errors import CockpitError
from cockpit.history.catch_up import Progress
from cockpit.history.database import FILE_ERRORS
from cockpit.workspace import Workspace

Check = Callable[[Workspace], Iterable[Diagnosis]]


def check_up(progress: Progress) -> dict[str, list[Diagnosis]]:
    """The diagnoses, by the title of their section."""
    history: dict[str, Check] = {}
    try:
        workspace = Workspace.load()
        config = workspace.paths.config
        text = str(config) if config.exists() else f"{config} (none yet)"
        settings = Diagnosis("ok", "settings", text)
        # Never under the default settings, which would take in projects that the person excluded.
        history["indexing"] = partial(take_in_changes, progress=progress)
    except CockpitError as error:
        workspace = Workspace.load(with_settings=False)
        settings = Diagnosis("fault", "settings", str(error), "Correct or delete that line.")
    sections: dict[str, dict[str, Check]] = {
        "Setup": {
            "settings": lambda _: [settings],
            "data folder": check_data_folder,
            "app": check_app_fault,
        },
        "History": history | {"stores": check_stores, "archive": check_archive},
        "Notes": {"notes": check_notes},
        "Agents": {
            "wiring": check_wiring,
            "compaction": check_compaction,
            "hook log": check_hook_log,
        },
    }
    return {
        title: [x for name, check in checks.items() for x in _run(name, check, workspace)]
        for title, checks in sections.items()
    }


def _run(subject: str, check: Check, workspace: Workspace) -> Iterator[Diagnosis]:
    try:
        yield from check(workspace)
    except FILE_ERRORS as error:
        yield fault(subject, str(error))
