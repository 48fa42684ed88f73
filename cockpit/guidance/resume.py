"""The ways to continue an archived session: resume it, restore it, or hand it off."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import msgspec

from cockpit.errors import CockpitError
from cockpit.files import make_private_folder, private
from cockpit.guidance.handoff import handoff_command, handoff_prompt
from cockpit.guidance.saving import write_checkpoint
from cockpit.history.archive import Archive, Session
from cockpit.history.discovery import discover
from cockpit.history.sync import Remote, remotes
from cockpit.parsers import AGENTS, parser_for
from cockpit.parsers.base import Source
from cockpit.terminal.launch import Launch
from cockpit.workspace import Workspace

_PLAIN_ID = re.compile(r"\w[\w.:-]*")  # an id comes from a file, and must be no option or path


class Way(msgspec.Struct, frozen=True):
    """One way to continue. Nothing is written until `prepare` is called."""

    action: str  # what it does, as an order: "resume it in ..."
    reason: str  # why nothing better is possible; empty for a plain resume
    prepare: Callable[[], Launch]
    asks: bool = False  # it needs the person's consent
    is_remote: bool = False

    @property
    def question(self) -> str:
        return f"{self.reason}. {self.action[0].upper()}{self.action[1:]}?"

    @property
    def notice(self) -> str:
        return f"{self.reason}{'. ' if self.reason else ''}cockpit will {self.action}."


def best_way(workspace: Workspace, session: Session, *, local: bool = False) -> Way:
    """The best way to continue it, else a CockpitError. `local` rules out other machines."""
    parser = parser_for(session.agent)
    own = (session.moved_to or (session.cwd or workspace.cwd,))[-1]
    folder = next(filter(os.path.isdir, (own, session.project)), "")
    is_plain = _PLAIN_ID.fullmatch(session.id)
    source = _current_source(workspace, session)
    if not (local or source) and (way := _on_its_host(workspace, session)):
        return way
    command = parser.resume_command(session.id, source or session.source) if is_plain else None
    gone = f"The folder {own} is gone" if folder != own else ""
    if command is None:
        reason = f"{parser.label} cannot resume this session from a terminal"
    elif not shutil.which(command[0]):
        reason = f"{command[0]} is not on PATH"
    elif source is None:
        reason = f"{parser.label} no longer has this session's transcript"
        if way := _restoring(workspace, session, Launch(command, folder or workspace.cwd), reason):
            return way
    elif folder and (parser.resumes_anywhere or not gone):
        place = f"the main checkout, {folder}" if gone else folder
        return Way(f"resume it in {place}", gone, partial(Launch, command, folder))
    else:
        reason = gone
    return _handing_off(workspace, session, folder, reason)


def _current_source(workspace: Workspace, session: Session) -> Source | None:
    """The transcript where its agent would look for it, and so not under a configured root."""
    parsers = [parser_for(session.agent)]
    (store,) = discover(workspace, [session.cwd, session.project], parsers, with_copies=False)
    key = session.source and session.source.key
    found = (
        one for one in store.sources if one.key == key or session.id in (one.part, one.path.stem)
    )
    return next(found, None)


def _on_its_host(workspace: Workspace, session: Session) -> Way | None:
    """Resuming it on the machine that it came from, which has its transcript and its files."""
    own_id, host = session.id.partition("@")[0], session.other_host
    remote = remotes(Archive(workspace.paths)).get(host)
    is_elsewhere = remote or host != workspace.host
    if not (is_elsewhere and _PLAIN_ID.fullmatch(own_id) and (remote or _PLAIN_ID.fullmatch(host))):
        return None
    command = (remote or Remote(host)).command("resume", own_id, terminal=True)
    action = f"resume it there with `{shlex.join(command)}`"
    launch = partial(Launch, command, workspace.cwd)
    return Way(action, f"This session ran on {host}", launch, asks=True, is_remote=True)


def _restoring(workspace: Workspace, session: Session, launch: Launch, reason: str) -> Way | None:
    parser, info = parser_for(session.agent), session.info
    path = parser.restore_path(workspace.places, info, launch.cwd, session.started)
    if path is None or os.path.lexists(path):
        return None

    def prepare() -> Launch:
        events = Archive(workspace.paths).events(session.transcript)
        _write_new(path, parser.restored_records(info, events))
        return launch

    return Way(f"restore it from the archive and resume it in {launch.cwd}", reason, prepare, True)


def _write_new(path: Path, records: Iterable[object]) -> None:
    """Writes JSON lines, and fails if the file has come into being since it was looked for."""
    lines = msgspec.json.Encoder().encode_lines(list(records))
    make_private_folder(path.parent)
    with open(path, "xb", opener=private) as file:
        try:
            file.write(lines)
            file.flush()
        except OSError:
            path.unlink()
            raise


def _handing_off(workspace: Workspace, session: Session, folder: str, reason: str) -> Way:
    """A handoff. It sets an agent to work, so another agent or folder needs consent."""
    starters = ((name, parser_for(name).start_command) for name in (session.agent, *AGENTS))
    agent = next((name for name, start in starters if start and shutil.which(start[0])), None)
    if agent is None:
        raise CockpitError(f"{reason}, and no agent on PATH can take over from a checkpoint")
    cwd = folder or workspace.cwd

    def prepare() -> Launch:
        saved = write_checkpoint(workspace, session.agent, session.id)
        prompt = handoff_prompt(saved.path, saved.goal, workspace.language)
        return Launch(handoff_command(agent, prompt), cwd)

    action = f"start {parser_for(agent).label} from a checkpoint in {cwd}"
    return Way(action, reason, prepare, asks=agent != session.agent or not folder)
