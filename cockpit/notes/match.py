"""Which notes a prompt or a tool's error is about. Light enough for the hook."""

from __future__ import annotations

import os
from collections.abc import Callable

from cockpit.notes import caveat
from cockpit.notes.note import Match
from cockpit.notes.sources import Source, find_sources, is_allowed
from cockpit.parsers.hooks import HOOKED_AGENTS, hooks_for
from cockpit.projects import is_same_folder, project_name, project_of
from cockpit.text.reference import without_references
from cockpit.workspace import Workspace

HOOK_PATIENCE = 1.0  # seconds spent on notes that the index has not seen


def match_notes(
    workspace: Workspace,
    text: str,
    *,
    error: bool,
    agent: str = HOOKED_AGENTS[0],
    cwd: str = "",
    patience: float | None = HOOK_PATIENCE,
) -> list[Match]:
    """What the model of a session in `cwd` may be given unasked, best first.

    With `patience` None, every file is looked at and every change is read, however long it takes.
    """
    settings = workspace.settings.notes
    if not settings.at_once:
        return []
    cwd = cwd or workspace.cwd
    sources = find_sources(workspace)
    hooks, has_caveat = hooks_for(agent), any(source.is_caveats for source in sources)
    is_hooked = has_caveat and caveat.is_hooked(hooks.files(workspace.places, cwd))
    allowed = {
        s.name for s in sources if is_allowed(workspace, s) and not (s.is_caveats and is_hooked)
    }
    project = project_of(cwd)
    text = text if error else hooks.typed(without_references(text))

    def may_see(source: str, confined_to: str) -> bool:
        is_near = workspace.settings.recall.scope == "all" or is_open_to(project, confined_to)
        return is_near and source in allowed

    return _matches(workspace, sources, text, error, may_see, patience)[: settings.at_once]


def covering_notes(
    workspace: Workspace, text: str, *, error: bool = True, patience: float | None = HOOK_PATIENCE
) -> list[Match]:
    """The notes of every source and project that the text is about, for the person."""
    return _matches(workspace, find_sources(workspace), text, error, lambda *_: True, patience)


def is_open_to(project: str, confined_to: str) -> bool:
    """Whether a project's sessions may have a note that is confined to a folder, a name or none."""
    named = os.path.normpath(os.path.expanduser(confined_to))
    return not confined_to or named == project_name(project) or is_same_folder(named, project)


def _matches(
    workspace: Workspace,
    sources: list[Source],
    text: str,
    error: bool,
    may_see: Callable[[str, str], bool],
    patience: float | None,
) -> list[Match]:
    if not any(os.path.exists(source.entries) for source in sources):
        return []  # so the hook of a person with no notes imports none of the matcher
    from cockpit.notes.matching.query import read_query
    from cockpit.notes.ranking import ranked_matches

    return ranked_matches(workspace, sources, read_query(text, error=error), may_see, patience)
