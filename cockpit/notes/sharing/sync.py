"""Keeps the person's whole vault, private notes too, in step with their own remote."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.files import write_atomically
from cockpit.notes.reading import parse_note
from cockpit.notes.sharing.git import (
    Repository,
    checked_url,
    is_readable_by_anyone,
    is_same_url,
    remove_folder,
)
from cockpit.notes.sharing.publish import is_publication, public_remote
from cockpit.notes.sources import own_vault
from cockpit.notes.writing import with_note_fields
from cockpit.text.saved import plain_text, read_text
from cockpit.text.secrets import redact
from cockpit.workspace import Workspace

_PUBLIC = "{} is where public notes are published; private notes need a repository of their own"
_LITTER = (
    *(".DS_Store", "._*", "Thumbs.db", "[Dd]esktop.ini", ".directory", ".trash/"),
    *(".*.sw?", "*~", ".#*", "[#]*#", ".*.tmp", "**/.obsidian/workspace*.json"),
)


class Synced(Struct):
    sent: int = 0  # files
    received: int = 0
    conflicts: list[str] = []  # what was done about each


def sync_remote(workspace: Workspace) -> str:
    """Where the vault is synced to. Empty until that is set up."""
    return Repository(own_vault(workspace)).remote


def is_first_sync(workspace: Workspace) -> bool:
    """Whether the vault has a remote that was set up by hand, and never synced by cockpit."""
    vault = Repository(own_vault(workspace))
    return bool(vault.remote) and vault.ask("config", "cockpit.synced") != vault.remote


def set_up_sync(workspace: Workspace, url: str, *, allow_public: bool = False) -> None:
    """Sets the remote. A mistyped or public address is refused before it replaces a good one."""
    url = checked_url(url)
    if is_same_url(public_remote(workspace), url):
        raise CockpitError(redact(_PUBLIC.format(url)))
    vault = Repository(own_vault(workspace))
    vault.create()
    _fetch_private(vault, url=url)
    _require_closed(vault, url, allow_public)
    vault.set_remote(url)


def sync(workspace: Workspace, *, allow_public: bool = False) -> Synced:
    vault = Repository(own_vault(workspace))
    if not vault.remote:
        raise CockpitError("no remote is set up: run `cockpit notes sync URL` once")
    with vault.locked():
        own_branch = vault.ask("symbolic-ref", "-q", "--short", "HEAD")
        if not own_branch or vault.commit_id("MERGE_HEAD"):
            raise CockpitError(
                f"a merge or rebase is unfinished in {vault.folder}; end it with git"
            )
        _commit_all(vault)
        synced = Synced()
        branch, theirs = _fetch_private(vault, own_branch)
        before = vault.commit_id("HEAD")
        if theirs:
            synced.conflicts = _take_in(vault, before, theirs)
        if merged := vault.commit_id("HEAD"):
            synced.received = _changed_files(vault, before, merged)
            synced.sent = _changed_files(vault, theirs, merged)
            if merged != theirs:
                _require_closed(vault, vault.remote, allow_public)  # it may have been opened since
                vault.run("push", "-q", "origin", f"HEAD:refs/heads/{branch or own_branch}")
        vault.run("config", "cockpit.synced", vault.remote)
        return synced


def _require_closed(vault: Repository, url: str, allow_public: bool) -> None:
    """Refuses a remote that anyone can read, unless the person has insisted on this one."""
    if allow_public:
        vault.run("config", "cockpit.allowedPublic", url)
    elif vault.ask("config", "cockpit.allowedPublic") != url and is_readable_by_anyone(
        vault.run("ls-remote", "--get-url", url)
    ):
        raise CockpitError(
            f"{redact(url)} can be read without credentials, so no note was sent; "
            "make it private, or insist with --allow-public"
        )


def _commit_all(vault: Repository) -> None:
    """Commits every change but the litter of systems and editors, which is untracked too."""
    rules = vault.own_path("info/exclude")
    written = read_text(rules) if rules.exists() else ""
    if missing := [name for name in _LITTER if name not in written.split("\n")]:
        write_atomically(rules, "\n".join([written, *missing, ""]))
    tracked = vault.run("ls-files", "-z", "-ci", *(f"--exclude={name}" for name in _LITTER))
    for name in filter(None, tracked.split("\0")):
        vault.run("update-index", "--force-remove", "--", name)
    vault.run("add", "-A")
    if vault.run("diff", "--cached", "--name-only"):
        vault.as_author("commit", "-q", "-m", "Update notes")


def _fetch_private(vault: Repository, preferred: str = "", url: str = "") -> tuple[str, str]:
    """The remote's branch and its tip; both empty if it has no commit yet."""
    branch = vault.remote_branch(preferred, url or "origin")
    tip = vault.fetch(branch, url=url or "origin") if branch else ""
    if tip and is_publication(vault, tip):
        raise CockpitError(redact(_PUBLIC.format(url or vault.remote)))
    return branch, tip


def _changed_files(vault: Repository, old: str, new: str) -> int:
    listing = ("diff", "--name-only", old, new) if old else ("ls-tree", "-r", "--name-only", new)
    return len(vault.run(*listing).splitlines())


def _take_in(vault: Repository, ours: str, theirs: str) -> list[str]:
    """Merges in a checkout of its own, so that a kill leaves no half-merged note in the vault."""
    aside = Repository(vault.own_path("cockpit-merge"))
    remove_folder(aside.folder)
    conflicts = []
    if ours and vault.ask("merge-base", ours, theirs) not in (ours, theirs):
        remove_folder(vault.own_path("worktrees/cockpit-merge"))
        vault.run("worktree", "add", "-q", "--detach", str(aside.folder), ours)
        try:
            conflicts = _merge(aside, theirs)
            theirs = aside.commit_id("HEAD")
        finally:
            vault.ask("worktree", "remove", "--force", str(aside.folder))
    vault.run("merge", "-q", "--ff-only", theirs)
    return conflicts


def _merge(vault: Repository, theirs: str) -> list[str]:
    options = ("--ff", "--no-edit", "--allow-unrelated-histories", "-X", "no-renames")
    try:
        vault.as_author("merge", "-q", *options, "-m", "Merge notes", theirs)
    except CockpitError:
        if not (conflicts := _conflicts(vault)):
            raise
    else:
        return []
    done = [_keep_both(vault, name, sides) for name, sides in conflicts.items()]
    vault.run("add", "-A")
    vault.as_author("commit", "-q", "-m", "Merge notes, keeping both sides")
    return done


def _conflicts(vault: Repository) -> dict[str, dict[str, str]]:
    """For each file, its blob on each side that still has one."""
    conflicts: dict[str, dict[str, str]] = {}
    for entry in filter(None, vault.run("ls-files", "--unmerged", "-z").split("\0")):
        about, name = entry.split("\t", 1)
        _, blob, stage = about.split()
        if side := {"2": "ours", "3": "theirs"}.get(stage):
            conflicts.setdefault(name, {})[side] = blob
    return conflicts


def _keep_both(vault: Repository, name: str, sides: dict[str, str]) -> str:
    path = vault.folder / name
    first, *others = (vault.output("cat-file", "blob", blob) for blob in sides.values())
    path.unlink(missing_ok=True)
    write_atomically(path, first)
    if not others:
        return f"{name} was deleted on one side and changed on the other, so it is kept"
    mark = f"-conflict-{sides['theirs'][:6]}"
    copy = path.with_stem(path.stem + mark)
    write_atomically(copy, others[0])
    with suppress(CockpitError):  # a file that is no note is copied as it is
        _tell_apart(path, copy, mark)
    return f"{name} was changed on both sides; the remote's version is now {copy.name}"


def _tell_apart(path: Path, copy: Path, mark: str) -> None:
    """The copy gets an id of its own. If either side is private, neither is published."""
    ours, theirs = (plain_text(file.read_bytes(), file) for file in (path, copy))
    note = parse_note(theirs, str(path))
    renamed = with_note_fields(theirs, {"id": note.id + mark, "visibility": "private"})
    write_atomically(copy, renamed)
    if note.visibility == "private" and parse_note(ours).visibility == "public":
        write_atomically(path, with_note_fields(ours, {"visibility": "private"}))
