"""Puts the person's public notes, and no others, in a repository of their own."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.files import make_private_folder, write_atomically
from cockpit.notes.library import Library
from cockpit.notes.links import Links
from cockpit.notes.note import Note
from cockpit.notes.reading import parse_note, read_note_text
from cockpit.notes.sharing.git import Repository, checked_url, is_same_url, remove_folder
from cockpit.notes.sources import own_vault
from cockpit.notes.writing import completed, with_note_fields
from cockpit.text.saved import read_text
from cockpit.text.secrets import find_secrets, redact
from cockpit.workspace import Workspace

_TRAILER = "Published-by: cockpit"
_FRONT_PAGE = re.compile(r"(?i)(?:readme|licen[cs]e|\.git)[^/]*")


class Publication(Struct):
    """A change that is ready to be pushed."""

    workspace: Workspace
    stage: Repository
    branch: str
    tip: str  # the remote's; empty if it has no commit yet
    notes: int
    diff: str  # empty if the remote is up to date
    withdrawn: list[str]

    def push(self) -> None:
        """Commits and pushes. To withdraw a note for good, the history starts anew."""
        parents = ("-p", self.tip) if self.tip and not self.withdrawn else ()
        message = f"Publish notes\n\n{_TRAILER}"
        tree = self.stage.run("write-tree")
        commit = self.stage.as_author("commit-tree", tree, *parents, "-m", message)
        target = f"refs/heads/{self.branch}"
        lease = f"--force-with-lease={target}:{self.tip}"
        self.stage.run("push", "-q", lease, "origin", f"{commit}:{target}")
        self.remember()

    def remember(self) -> None:
        write_atomically(_remote_file(self.workspace), self.stage.remote + "\n")


def public_remote(workspace: Workspace) -> str:
    """Where notes are published. Empty until they first are."""
    file = _remote_file(workspace)
    return read_text(file).strip() if file.exists() else ""


def private_links(workspace: Workspace) -> list[tuple[Note, Note]]:
    """Each public note with a private one that it links to, and so gives away the name of."""
    own = [note for note in Library(workspace).notes() if note.is_own]
    links = Links(own)
    return [
        (note, target)
        for note in own
        if note.visibility == "public"
        for target in links.targets(note)
        if target.visibility == "private"
    ]


def is_publication(repository: Repository, commit: str) -> bool:
    return bool(repository.run("log", "-1", "--format=%H", f"--grep=^{_TRAILER}$", commit))


@contextmanager
def prepared(workspace: Workspace, url: str = "") -> Iterator[Publication]:
    """Stages the public notes in a new, temporary repository, which has never seen the vault."""
    url = checked_url(url) if url else public_remote(workspace)
    if not url:
        raise CockpitError("name the public repository once: `cockpit notes publish URL`")
    vault = own_vault(workspace)
    if is_same_url(Repository(vault).remote, url) or is_same_url(str(vault), url):
        raise CockpitError(
            f"{redact(url)} holds your private notes; publish to a separate repository"
        )
    files = _public_files(workspace)
    make_private_folder(workspace.paths.cache)
    stage = Repository(Path(mkdtemp(prefix="publish-", dir=workspace.paths.cache)))
    try:
        stage.create()
        stage.set_remote(url)
        branch = stage.remote_branch()
        tip = stage.fetch(branch) if branch else ""
        if tip:
            _require_ours(stage, tip)
            stage.run("read-tree", tip)
            stage.run("rm", "-q", "-r", "-f", "--cached", "--ignore-unmatch", "entries")
        for name, text in files.items():
            write_atomically(stage.folder / "entries" / name, text)
        if files:
            stage.run("add", "--force", "entries")
        changes = ("diff", "--cached", "--no-renames", "--no-ext-diff", *filter(None, [tip]))
        withdrawn = stage.run(*changes, "--name-only", "--diff-filter=D").splitlines()
        diff = stage.output(*changes).decode(errors="replace")
        yield Publication(workspace, stage, branch or "main", tip, len(files), diff, withdrawn)
    finally:
        remove_folder(stage.folder)


def _remote_file(workspace: Workspace) -> Path:
    return workspace.paths.data / "public-remote.txt"


def _require_ours(stage: Repository, tip: str) -> None:
    names = stage.run("log", "--format=", "--name-only", tip).splitlines()
    other = next((name for name in names if name and not _FRONT_PAGE.fullmatch(name)), None)
    if other and not is_publication(stage, tip):
        raise CockpitError(
            f"{redact(stage.remote)} has other things in its history, such as {other}; "
            "publish to a new, empty repository"
        )


def _public_files(workspace: Workspace) -> dict[str, str]:
    """The text of each public note by file name. The vault's folders are not public."""
    files: dict[str, str] = {}
    secrets = []
    for note in sorted(Library(workspace).notes(), key=lambda note: note.path):
        if not note.is_own or note.visibility != "public":
            continue
        text = read_note_text(note.path)
        if parse_note(text).visibility != "public":  # changed a moment ago
            continue
        lines = (text.count("\n", 0, start) + 1 for start, _ in find_secrets(text))
        secrets += [f"{note.path}:{line}" for line in lines]
        name = re.sub(r"\W+", "-", note.id.lower()).strip("-")[:80] or "note"
        while f"{name}.md" in files:
            name += "-2"
        if note.project:
            text = with_note_fields(text, {"source_project": None})
        files[f"{name}.md"] = completed(text, note.id)
    if secrets:
        raise CockpitError(f"nothing was published: there is a secret at {', '.join(secrets[:5])}")
    return files
