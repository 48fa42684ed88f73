"""Subscriptions to other people's vaults: shallow clones that follow their remotes."""

from __future__ import annotations

import re
from pathlib import Path
from tempfile import mkdtemp

import tomlkit

from cockpit.errors import CockpitError
from cockpit.files import make_private_folder
from cockpit.notes.sharing.git import Repository, checked_url, is_same_url, remove_folder
from cockpit.notes.sources import Source, community_folder, find_sources
from cockpit.text.saved import SavedText
from cockpit.workspace import Workspace

_NAME = re.compile(r"\w[\w.-]{0,63}")


def subscriptions(workspace: Workspace) -> list[Source]:
    """cockpit's own, and those that Caveat keeps."""
    return [source for source in find_sources(workspace) if source.is_subscription]


def find_subscription(workspace: Workspace, name: str) -> Source:
    sources = {source.name: source for source in subscriptions(workspace)}
    for prefix in ("", "community/", "caveat/community/"):
        if prefix + name in sources:
            return sources[prefix + name]
    raise CockpitError(f"there is no subscription {name!r}; see `cockpit notes community list`")


def subscribe(workspace: Workspace, url: str, name: str = "") -> Source:
    """Clones a vault. The model is not given its notes until the person allows that."""
    url = checked_url(url)
    name = name or re.split(r"[/\\:]", url.rstrip("/\\").removesuffix(".git").rstrip("/\\"))[-1]
    if not _NAME.fullmatch(name):
        raise CockpitError(f"{name!r} cannot name a subscription; choose a plain one with --name")
    for source in subscriptions(workspace):
        if not source.is_caveats and is_same_url(Repository(source.folder).remote, url):
            raise CockpitError(f"you subscribe to that already, as {source.name}")
    folder = community_folder(workspace) / name
    if folder.exists():
        raise CockpitError(f"community/{name} is taken; choose another name with --name")
    make_private_folder(folder.parent)
    clone = Repository(Path(mkdtemp(prefix=".", dir=folder.parent)))
    try:
        clone.create()
        clone.run("config", "core.symlinks", "false")  # a link becomes a plain file
        clone.set_remote(url)
        _follow(clone)
        set_allowed(workspace, f"community/{name}", False)  # an earlier holder of the name may be
        clone.folder.rename(folder)
    finally:
        remove_folder(clone.folder)
    return find_subscription(workspace, f"community/{name}")


def unsubscribe(workspace: Workspace, source: Source) -> None:
    if source.is_caveats:
        raise CockpitError(f"{source.name} is Caveat's subscription; remove it with Caveat")
    set_allowed(workspace, source.name, False)
    remove_folder(source.folder)


def pull(source: Source) -> bool:
    """Updates a subscription. Returns whether anything changed."""
    clone = Repository(source.folder)
    with clone.locked():
        return _follow(clone)


def set_allowed(workspace: Workspace, name: str, allowed: bool) -> None:
    """Writes `allow` under [notes], and leaves the rest of the settings file as it is."""
    saved = SavedText.load(workspace.paths.config)
    settings = tomlkit.parse(saved.text)
    names = list(settings.get("notes", {}).get("allow", []))
    if (name in names) != allowed:
        others = [other for other in names if other != name]
        settings.setdefault("notes", tomlkit.table())["allow"] = others + [name] * allowed
        saved.replace(tomlkit.dumps(settings))


def _follow(clone: Repository) -> bool:
    """Resets it to the remote, whose history a publisher may rewrite. True if it changed."""
    before = clone.commit_id("HEAD")
    branch = clone.remote_branch()
    if not branch:
        return False
    tip = clone.fetch(branch, "--depth", "1")
    clone.run("reset", "-q", "--hard", tip)
    return tip != before
