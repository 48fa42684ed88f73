"""The one way into the archive, for a reading and for an import. It takes no text out."""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import replace

from cockpit.history.admission import moves
from cockpit.history.archive import DIVERGED, PARTS, REPLACED
from cockpit.history.intake import Content
from cockpit.history.merge import Merged, Origin, Spans, Version, merge
from cockpit.history.writer import Heading, Held, Writer
from cockpit.model import Event
from cockpit.parsers.base import Source
from cockpit.text.words import nfc


class Absorbed(Struct, frozen=True):
    number: int | None = None  # of the transcript; None if no turn of it stands
    lacks: Spans | None = None  # these two as in Merged
    ends_alike: bool = False
    is_news: bool = False  # the archive changed


def absorb(
    writer: Writer,
    heading: Heading,
    content: Content,
    diverged: list[Event],
    replaced: list[Event],
    origin: Origin,
    source: Source | None = None,
) -> Absorbed:
    """Joins a whole transcript, whose events are redacted, to what the archive has of it."""
    rows = [writer.held(heading.beside(suffix)) for suffix in PARTS]
    held = rows[0]
    if not any(rows) and content.chunks:
        number = writer.save(heading, content, source)
        for suffix, events in ((DIVERGED, diverged), (REPLACED, replaced)):
            _save_beside(writer, heading.beside(suffix), None, events)
        return Absorbed(number, [], True, True)
    times = (event.time or 0 for event in (*diverged, *replaced))
    new = Version(content.events(), diverged, replaced, max([heading.updated, *times]))
    kept = [writer.archive.events(row.number) if row else [] for row in rows]
    updated = max((row.heading.updated for row in rows if row), default=0)
    old = Version(kept[0], kept[1], kept[2], updated)
    merged = merge(old, new, origin)
    standing = merged.version.standing
    is_changed = standing != old.standing
    if standing != new.standing:
        content = Content().extend(standing, are_redacted=True)
    if held:
        heading = _joined(held.heading, heading, content, old, merged)
    is_news = is_changed
    for suffix, row, before, after in (
        (DIVERGED, rows[1], old.diverged, merged.version.diverged),
        (REPLACED, rows[2], old.replaced, merged.version.replaced),
    ):
        if before != after:
            is_news = True
            _save_beside(writer, heading.beside(suffix), row, after)
    if not standing:
        _remove(writer, held)
        return Absorbed(is_news=is_news)
    if held and not _takes_over(source, held, is_changed and merged.ends_alike):
        source = None
    if held and not is_changed:
        writer.describe(number := held.number, heading, source)
    else:
        number = writer.save(heading, content, source)
        _outdate_sources(writer, number)
    return Absorbed(number, merged.lacks, merged.ends_alike, is_news)


def append(
    writer: Writer, held: Held, heading: Heading, content: Content, source: Source, lacks: Spans
) -> Absorbed:
    """Adds what a source gained since its cursor."""
    old = held.heading
    if lacks and lacks[0][0] == 0:  # it continues another file
        has_title = heading.title != nfc(content.tally.first_prompt)
        heading = _begun_as(old, heading, heading.title if has_title else old.title)
    writer.save(_with_what_lasts(old, heading), content, source, replaces=False)
    if content.chunks:
        _outdate_sources(writer, held.number)
    return Absorbed(held.number, lacks, True, True)


def _joined(
    held: Heading, read: Heading, content: Content, old: Version, merged: Merged
) -> Heading:
    """The start is described by the side that has it, and the rest by the later one."""
    start = merged.version.standing[:1]
    has_start = not merged.lacks or merged.lacks[0][0] > 0
    later, earlier = (read, held) if merged.leads else (held, read)
    heading = replace(later, host=later.host or earlier.host, branch=later.branch or earlier.branch)
    if not has_start:
        heading = _begun_as(held, heading, held.title)
    elif not merged.leads and start != old.standing[:1]:
        heading = _begun_as(read, heading, read.title)
    folders = (*held.moved_to, *read.moved_to, *heading.moved_to)
    tally = content.tally
    is_changed = merged.version.standing != old.standing
    return replace(
        _with_what_lasts(held, heading),
        started=tally.started or min(held.started, read.started),
        updated=tally.updated or (max(held.updated, read.updated) if is_changed else held.updated),
        moved_to=moves(heading.cwd, *folders),
    )


def _begun_as(first: Heading, later: Heading, title: str) -> Heading:
    moved_to = moves(first.cwd, *first.moved_to, later.cwd, *later.moved_to)
    return replace(later, cwd=first.cwd, project=first.project, title=title, moved_to=moved_to)


def _with_what_lasts(held: Heading, heading: Heading) -> Heading:
    """A project outlasts its worktree, and a team the state file that named it."""
    project = held.project if held.cwd == heading.cwd else heading.project
    return replace(heading, project=project, team=heading.team or held.team)


def _takes_over(source: Source | None, held: Held, is_ahead: bool) -> bool:
    """Whether it is now the file to resume the session from, and no mere copy of that."""
    known = held.source
    return bool(source) and (
        not known or is_ahead or known.key == (source and source.key) or not known.path.exists()
    )


def _save_beside(writer: Writer, heading: Heading, held: Held | None, events: list[Event]) -> None:
    if not events:
        _remove(writer, held)
        return
    content = Content().extend(events, are_redacted=True)
    started, updated = content.tally.started, content.tally.updated
    heading = replace(heading, started=started or heading.started)
    writer.save(replace(heading, updated=updated or heading.updated), content, None)


def _remove(writer: Writer, emptied: Held | None) -> None:
    if emptied:
        writer.connection.execute("DELETE FROM transcripts WHERE number = ?", (emptied.number,))


def _outdate_sources(writer: Writer, number: int) -> None:
    """What each knew of the transcript no longer holds. The one that changed it is noted next."""
    sql = "UPDATE sources SET cursor = NULL, lacks = NULL WHERE transcript = ?"
    writer.connection.execute(sql, (number,))
