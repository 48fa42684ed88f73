"""Which sessions and projects the hook must keep no text of, and recall nothing from."""

import time

from cockpit.errors import CockpitError
from cockpit.projects import project_of
from cockpit.state.sessions import State
from cockpit.workspace import Workspace


def is_off_record(workspace: Workspace, state: State, folder: str, *, ask_archive: bool) -> bool:
    """Whether it is forgotten, or excluded where it started or in the `folder` where it is now.

    `cockpit forget` deletes the state, so the archive is asked only when a state is new.
    """
    if any(is_excluded_project(workspace, one) for one in {state.cwd, folder or state.cwd}):
        return True
    return _is_forgotten(workspace, state) if ask_archive else state.off_record


def is_excluded_project(workspace: Workspace, folder: str) -> bool:
    if not workspace.settings.history.exclude:
        return False
    from cockpit.history.discovery import is_excluded

    return is_excluded(workspace, folder, project_of(folder))


def _is_forgotten(workspace: Workspace, state: State) -> bool:
    if not workspace.paths.archive.exists():
        return False
    import sqlite3
    from contextlib import closing

    from cockpit.history.database import open_for_reading
    from cockpit.history.tombstones import is_buried

    try:
        if (connection := open_for_reading(workspace.paths.archive)) is None:
            return False
        with closing(connection):
            return is_buried(connection, state.id, project_of(state.cwd), time.time(), time.time())
    except (sqlite3.Error, CockpitError):  # for doctor to report
        return False
