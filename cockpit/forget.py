"""Removes sessions from every file of ours, for good."""

from __future__ import annotations

import shutil
import time
from pathlib import Path

from msgspec import Struct

from cockpit.guidance.checkpoint_file import forget_checkpoints
from cockpit.history.admission import name_everywhere
from cockpit.history.archive import Archive, Session
from cockpit.history.catch_up import sound_writer
from cockpit.history.chunks import fingerprints
from cockpit.history.lessons.decisions import forget_lessons, quoting
from cockpit.history.review.marks import Marks
from cockpit.history.salvage import set_aside_archives
from cockpit.history.sync import remotes
from cockpit.history.tombstones import FOREVER, add_tombstone
from cockpit.history.upkeep import ask_for_scrub, scrub_if_due
from cockpit.history.writer import writer_lock
from cockpit.notes.external_editor import drafts_folder
from cockpit.notes.sources import own_vault
from cockpit.projects import folder_key, project_of
from cockpit.state import log
from cockpit.state.queue import forget_messages
from cockpit.state.sessions import file_name
from cockpit.workspace import Workspace

_LOCK_WAIT = 120


class Selection(Struct, frozen=True):
    """The sessions that meet all that is given. A session that overlaps the period goes whole."""

    sessions: tuple[str, ...] = ()  # whole ids
    projects: tuple[str, ...] = ()  # roots
    since: float | None = None
    until: float | None = None

    def transcripts(self, archive: Archive) -> list[Session]:
        """Those selected, with their subagents' and those that the settings hide."""
        everything = archive.select("1 ORDER BY updated DESC", with_hidden=True)
        chosen = {(one.agent, one.id) for one in everything if self._covers(one)}
        return [one for one in everything if (one.agent, one.id) in chosen]

    def _covers(self, one: Session) -> bool:
        return (
            one.id in (self.sessions or (one.id,))
            and (not self.projects or self._worked_in_projects(one))
            and one.updated >= (self.since or 0)
            and one.started < (FOREVER if self.until is None else self.until)
        )

    def _worked_in_projects(self, one: Session) -> bool:
        roots = (one.project, *map(project_of, one.moved_to))
        return not {*map(folder_key, roots)}.isdisjoint(map(folder_key, self.projects))


def other_holders(workspace: Workspace, archive: Archive, doomed: list[Session]) -> list[str]:
    """What cockpit does not erase, and may hold the same text."""
    files = {one.source.path for one in doomed if one.source and one.source.path.exists()}
    holders = [f"the agent's own transcript: {file}" for file in sorted(files)]
    holders += [f"a fork, or its origin: session {fork.id}" for fork in _forks(archive, doomed)]
    hosts = {*remotes(archive), *(one.other_host for one in doomed)} - {"", workspace.host}
    holders += [f"another machine's archive: {host}" for host in sorted(hosts)]
    ids = {one.id.encode() for one in doomed}
    paths = workspace.paths
    folders = paths.notes, own_vault(workspace) / "entries", drafts_folder(paths)
    for note in sorted({note for folder in folders for note in folder.rglob("*.md")}):
        if note.is_file() and any(map(note.read_bytes().__contains__, ids)):
            holders.append(f"a note made from it: {note}")
    for lesson in quoting(paths, {one.id for one in doomed}):
        holders += [f"a lesson made from it: {file}" for file in lesson.files]
    return holders + [f"a damaged archive: {old}" for old in set_aside_archives(paths)]


def forget(workspace: Workspace, selection: Selection) -> bool:
    """Erases the sessions. False if a reader kept the write-ahead log from being emptied.

    The next catch-up then empties it, and in any case builds the search index again.
    """
    paths = workspace.paths
    with writer_lock(paths, _LOCK_WAIT), sound_writer(workspace, []) as writer:
        doomed = selection.transcripts(writer.archive)
        ids = {one.id for one in doomed}
        for name in ids | {name_everywhere(one.agent, one.id, one.started) for one in doomed}:
            add_tombstone(writer.connection, name)
        if not selection.sessions:  # for those on another machine; later work is not covered
            until = min(time.time(), FOREVER if selection.until is None else selection.until)
            for project in selection.projects or ("",):
                add_tombstone(writer.connection, "", project, selection.since or 0, until)
        numbers = [(one.transcript,) for one in doomed]
        writer.connection.executemany("DELETE FROM transcripts WHERE number = ?", numbers)
        ask_for_scrub(writer)
        for folder in (paths.state, paths.checkpoints):
            _remove_starting_with(folder, tuple(map(file_name, ids)))
        for one in doomed:
            Marks(paths, one.agent, one.id).file.unlink(missing_ok=True)
        forget_checkpoints(paths, ids)
        forget_lessons(paths, ids)
        forget_messages(paths, ids)
        log.forget(paths, ids)
        return scrub_if_due(writer)


def _remove_starting_with(folder: Path, names: tuple[str, ...]) -> None:
    for path in folder.glob("*"):
        if not path.name.lstrip(".").startswith(names):
            continue
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _forks(archive: Archive, doomed: list[Session]) -> list[Session]:
    numbers = {one.transcript for one in doomed}
    chunks = archive.rows("SELECT transcript, calls FROM chunks")
    calls = {
        call for number, packed in chunks if number in numbers for call in fingerprints(packed)
    }
    sharing = {number for number, packed in chunks if not calls.isdisjoint(fingerprints(packed))}
    owners = filter(None, map(archive.owner, sorted(sharing - numbers)))
    return list({one.transcript: one for one in owners}.values())
