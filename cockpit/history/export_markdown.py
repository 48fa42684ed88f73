"""Saves a session as a Markdown file of the person's."""

from __future__ import annotations

import os
import re
from pathlib import Path

from cockpit.errors import CockpitError
from cockpit.files import write_atomically
from cockpit.history.archive import Archive, Session
from cockpit.history.markdown import as_markdown
from cockpit.history.reader import Family
from cockpit.model import Event
from cockpit.text.display import day

_NAME_LENGTH = 30


def suggested_name(session: Session) -> str:
    title = "-".join(re.findall(r"[^\W_]+", session.title.lower()))[:_NAME_LENGTH].strip("-")
    return f"{day(session.started)}-{title or 'session'}.md"


def export_markdown(archive: Archive, session: Session, wanted: str, cwd: str) -> Path:
    """With its subagents' work at the end. `wanted` may be a folder. It replaces no file."""
    path = Path(cwd, os.path.expanduser(wanted))
    if path.is_dir():
        path /= suggested_name(session)
    if os.path.lexists(path):
        raise CockpitError(f"{path} exists already")
    if not path.parent.is_dir():
        raise CockpitError(f"there is no folder {path.parent}")
    if not (family := Family.load(archive, session.agent, session.id)):
        raise CockpitError("the session is no longer in the archive")
    events: list[Event] = []
    diverged: list[Event] = []
    for member in family.members:
        (diverged if member.is_diverged else events).extend(archive.stream(member.transcript))
    blocks = as_markdown(family.session, events, diverged=diverged)
    write_atomically(path, "\n\n".join(blocks) + "\n")
    return path
