"""The vaults that notes are read from: the person's own, Caveat's, and subscriptions."""

from __future__ import annotations

import os
from pathlib import Path

from msgspec import Struct

from cockpit.notes import OWN, caveat
from cockpit.workspace import Workspace


class Source(Struct, frozen=True):
    name: str
    folder: Path
    is_subscription: bool = False  # written by strangers
    is_caveats: bool = False  # Caveat reads it too

    @property
    def entries(self) -> Path:
        return self.folder / "entries"

    @property
    def is_sealed(self) -> bool:
        """Caveat publishes an encrypted bundle, whose key only its key server has."""
        return self.is_subscription and os.path.lexists(self.folder / "bundle/entries.caveat")


def own_vault(workspace: Workspace) -> Path:
    """The only vault that cockpit writes to."""
    chosen = workspace.settings.notes.vault
    if chosen == "caveat":
        return caveat.vault(workspace.places)
    if chosen:
        return workspace.paths.config.parent / os.path.expanduser(chosen)
    return workspace.paths.notes


def community_folder(workspace: Workspace) -> Path:
    """Outside the vault, so that a sync never carries other people's notes."""
    return workspace.paths.data / "community"


def find_sources(workspace: Workspace) -> list[Source]:
    """Every vault, the person's own first."""
    own, theirs = own_vault(workspace), caveat.vault(workspace.places)
    has_caveat = os.path.isdir(theirs)
    is_shared = has_caveat and os.path.realpath(own) == os.path.realpath(theirs)
    sources = [Source(OWN, own, is_caveats=is_shared)]
    sources += _subscriptions(community_folder(workspace), "community", is_caveats=False)
    if workspace.settings.notes.read_caveat:
        if has_caveat and not is_shared:
            sources.append(Source("caveat", theirs, is_caveats=True))
        folder = caveat.root(workspace.places) / "community"
        sources += _subscriptions(folder, "caveat/community", is_caveats=True)
    return sources


def is_allowed(workspace: Workspace, source: Source) -> bool:
    """Whether a model may be given its notes."""
    return not source.is_subscription or source.name in workspace.settings.notes.allow


def _subscriptions(folder: Path, prefix: str, *, is_caveats: bool) -> list[Source]:
    try:
        with os.scandir(folder) as listing:
            names = sorted(entry.name for entry in listing if entry.is_dir(follow_symlinks=False))
    except OSError:
        return []
    return [
        Source(f"{prefix}/{name}", folder / name, is_subscription=True, is_caveats=is_caveats)
        for name in names
        if not name.startswith(".")
    ]
