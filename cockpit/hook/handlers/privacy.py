"""Which sessions and projects the hook must keep no text of, and recall nothing from."""

import time

from cockpit.projects import project_of
from cockpit.state.sessions import State
from cockpit.workspace import Workspace


def is_off_record(workspace: Workspace, state: State, folder: str, *, ask_archive: bool) -> bool:
    """Whether it is forgotten, or excluded where it started or in the `folder` where it is now.

    `cockpit forget` deletes the state, so the archive is asked only when a state is new.
    """
    if workspace.excludes(state.cwd, folder):
        return True
    return _is_forgotten(workspace, state) if ask_archive else state.off_record


def _is_forgotten(workspace: Workspace, state: State) -> bool:
    if not workspace.paths.archive.exists():
        return False
    from cockpit.history.tombstones import is_forgotten

    return is_forgotten(workspace.paths, state.id, project_of(state.cwd), time.time(), time.time())
