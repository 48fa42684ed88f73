"""A session as a Markdown document, and its export to a file."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from cockpit.errors import CockpitError
from cockpit.files import write_atomically
from cockpit.history.archive import Archive, Session
from cockpit.history.reader import Family
from cockpit.model import (
    Call,
    Compaction,
    Event,
    Interrupt,
    Prompt,
    Reply,
    Result,
    Thought,
    TurnEnd,
)
from cockpit.text.display import clip_middle, day, inert, minute, one_line
from cockpit.text.events import as_diff
from cockpit.text.markdown import fenced, inline_code, prose

_FOLDED_SIZE = 600
_NAME_LENGTH = 30


def as_markdown(
    session: Session,
    events: Iterable[Event],
    *,
    full: bool = True,
    diverged: Sequence[Event] = (),
    replaced: Sequence[Event] = (),
) -> Iterator[str]:
    """Blocks of inert text, to be joined by blank lines. Unless `full`, tool text is cut short."""
    yield f"# {prose(one_line(session.title))}"
    facts = (day(session.started), session.agent, session.cwd, session.id)
    yield " · ".join(inline_code(fact) for fact in facts if fact)
    yield from _turns(events, full)
    for heading, turns in (("Only in another copy", diverged), ("Rewound or rewritten", replaced)):
        if turns:
            yield f"# {heading}"
            yield from _turns(turns, full)


def suggested_name(session: Session) -> str:
    title = "-".join(re.findall(r"[^\W_]+", session.title.lower()))[:_NAME_LENGTH].strip("-")
    return f"{day(session.started)}-{title or 'session'}.md"


def export_markdown(archive: Archive, session: Session, wanted: str, cwd: str) -> Path:
    """Writes a new file, with subagents' work at the end. `wanted` may be a folder."""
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


def _turns(events: Iterable[Event], full: bool) -> Iterator[str]:
    speaker = ""
    for event in events:
        if not (block := _block(event, full)):
            continue
        now_speaking = "You" if isinstance(event, Prompt) else "Agent"
        if event.subagent:
            now_speaking = "Subagent's task" if isinstance(event, Prompt) else "Subagent"
        if now_speaking != speaker or isinstance(event, Prompt):
            speaker = now_speaking
            yield f"## {speaker} · {minute(event.time)}".removesuffix(" · ")
        yield inert(block)


def _block(event: Event, full: bool) -> str:
    match event:
        case Prompt(text=""):
            return "*A picture.*"
        case Prompt() | Reply():
            return prose(inert(event.text))
        case Thought():
            return "> " + prose(inert(event.text)).replace("\n", "\n> ") if full else ""
        case Call():
            return _call(event, full)
        case Result():
            verdict = "" if event.outcome in ("ok", "unknown") else f"*{event.outcome}*\n"
            return (verdict + _fenced(event.text, full)).strip()
        case Compaction():
            return "*The context was compacted.*"
        case Interrupt():
            return "*Interrupted.*"
        case TurnEnd() if event.error:
            return f"*Stopped by an error:*\n{_fenced(event.error, full)}"
    return ""


def _call(call: Call, full: bool) -> str:
    is_short = len(call.subject) <= 100 and "\n" not in call.subject
    name = f"**{prose(one_line(call.name))}**"
    parts = [f"{name} {inline_code(call.subject)}" if is_short and call.subject else name]
    if not is_short:
        parts.append(_fenced(call.subject, full))
    parts += [_fenced(f"@@ {as_diff(edit)}", full, "diff") for edit in call.edits]
    parts += [f"- [{'x' if x.done else ' '}] {prose(one_line(x.text))}" for x in call.todos]
    if full or not call.subject:
        parts.append(_fenced(call.detail, full))
    return "\n".join(filter(None, parts))


def _fenced(text: str, full: bool, language: str = "") -> str:
    text = inert(text if full else clip_middle(text, _FOLDED_SIZE)).strip("\n")
    return fenced(text, language) if text.strip() else ""
