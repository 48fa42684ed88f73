"""Decides which sources must be read, and whether what was read may go into the archive."""

from __future__ import annotations

from collections.abc import Iterable

import msgspec

from cockpit.history.chunks import unpack
from cockpit.history.intake import Content, Intake, Job
from cockpit.history.tombstones import digest
from cockpit.history.writer import Heading, Writer
from cockpit.parsers import parser_for
from cockpit.parsers.base import Source
from cockpit.state.sessions import read_state
from cockpit.text.words import nfc

NO_CONVERSATION = "it holds no conversation"
OLDER_COPY = "a later copy of its session is archived"
# The verdicts that are no fault. Any other names what is wrong with the file.
HARMLESS = ("", NO_CONVERSATION, OLDER_COPY, "excluded", "forgotten")


def source_key(source: Source) -> str:
    return digest(f"{source.agent} {source.key}")


def due_jobs(writer: Writer, sources: Iterable[Source]) -> list[Job]:
    """One for each source that changed, the newest first."""
    stamps = dict(writer.archive.rows("SELECT key, stamp FROM sources"))
    changed = [source for source in sources if stamps.get(source_key(source)) != _stamp(source)]
    changed.sort(key=lambda source: source.modified, reverse=True)
    return [_job(writer, source) for source in changed]


def keep(writer: Writer, intake: Intake) -> int | None:
    """Archive what was read, with its cursor. Returns the transcript's number if it was kept."""
    heading = _heading(writer, intake)
    number, verdict = None, intake.problem
    if not verdict and not (intake.info.id and intake.content.tally.has_conversation):
        verdict = "none of it could be read" if intake.skipped else NO_CONVERSATION
    verdict = verdict or writer.exclusion_reason(heading)
    if not verdict:
        number = _save(writer, heading, intake)
        verdict = "" if number else OLDER_COPY
    writer.connection.execute(
        """INSERT INTO sources VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (key) DO UPDATE
        SET stamp = ?2, transcript = ?3, skipped = ?4 + skipped * ?7, verdict = ?5, cursor = ?6""",
        (
            source_key(intake.source),
            "" if intake.is_passing else _stamp(intake.source),
            *(number, intake.skipped, verdict, number and intake.cursor, not intake.replaces),
        ),
    )
    return number


def _stamp(source: Source) -> str:
    return f"{parser_for(source.agent).version} {source.stamp}"


def _job(writer: Writer, source: Source) -> Job:
    resumable = writer.archive.rows(
        """SELECT cursor, tally, finder FROM sources JOIN transcripts ON transcript = number
        WHERE key = ? AND cursor IS NOT NULL AND stamp LIKE ?""",
        *(source_key(source), f"{parser_for(source.agent).version} %"),
    )
    return Job(source, *resumable[0]) if resumable else Job(source)


def _heading(writer: Writer, intake: Intake) -> Heading:
    info, tally, source = intake.info, intake.content.tally, intake.source
    state = read_state(writer.workspace.paths.state, info.id) if info.id else None
    return Heading(
        agent=source.agent,
        session=info.parent or info.id,
        subagent=info.id if info.parent else "",
        cwd=info.cwd,
        project=writer.project_of(info.cwd),
        title=nfc(info.title or tally.first_prompt),
        team=state.team if state else "",
        started=tally.started or source.modified,
        updated=tally.updated or source.modified,
        host=writer.workspace.host,
        branch=info.branch,
        name=info.name,
        internal=info.internal,
        moved_to=info.moved_to,
    )


def _save(writer: Writer, heading: Heading, intake: Intake) -> int | None:
    held = writer.held(heading)
    if not held:
        return writer.save(heading, intake.content, intake.source) if intake.replaces else None
    number, updated, length = held
    if not intake.replaces:
        # Another copy of the session may have replaced it since this read began.
        first = intake.content.chunks[0].first if intake.content.chunks else length
        fits = first == length and intake.content.tally.events >= length
        return writer.save(heading, intake.content, intake.source, replaces=False) if fits else None
    is_behind = (heading.updated, intake.content.tally.events) < (updated, length)
    if is_behind and not _is_rewound(writer, number, intake.source):
        return None
    if intake.incomplete:
        return _save_without_inheritance(writer, heading, intake, held)
    return writer.save(heading, intake.content, intake.source)


def _is_rewound(writer: Writer, number: int, source: Source) -> bool:
    """Whether the agent itself cut the transcript short, as opposed to an old copy turning up."""
    (packed,) = writer.archive.rows("SELECT source FROM transcripts WHERE number = ?", number)[0]
    before = msgspec.msgpack.decode(packed, type=Source) if packed else None
    if before is None or before.key != source.key:
        return False
    return bool(source.part and source.files == before.files) or source.modified >= before.modified


def _save_without_inheritance(
    writer: Writer, heading: Heading, intake: Intake, held: tuple[int, float, int]
) -> int:
    """A fork whose parent is gone keeps what is archived, and gains only what is newer."""
    number, updated, _ = held
    read = (event for chunk in intake.content.chunks for event in unpack(chunk.events))
    content = Content().extend(writer.archive.stream(number))
    content.extend(event for event in read if (event.time or 0) > updated)
    whole = msgspec.structs.replace(
        heading,
        started=content.tally.started or heading.started,
        updated=max(updated, heading.updated),
    )
    return writer.save(whole, content, intake.source)
