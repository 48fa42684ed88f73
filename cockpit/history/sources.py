"""Decides where to read each source from, and keeps what was read with its cursor."""

from __future__ import annotations

from collections.abc import Iterable

import msgspec

from cockpit.history.absorb import Absorbed, absorb, append
from cockpit.history.admission import refusal, with_own_id
from cockpit.history.changes import HARMLESS, NO_CONVERSATION, source_key, stamp_of
from cockpit.history.intake import LAST_TIME, Intake, Job, take_in
from cockpit.history.merge import Origin, Spans
from cockpit.history.writer import Heading, Writer
from cockpit.parsers import parser_for
from cockpit.parsers.base import Source
from cockpit.state.sessions import read_state
from cockpit.text.words import nfc


class _Before(msgspec.Struct):
    """A source as it was last read."""

    stamp: str = ""
    transcript: int | None = None
    skipped: int = 0
    cursor: bytes | None = None
    lacks: str | None = None

    @property
    def lacked(self) -> Spans | None:
        return None if self.lacks is None else msgspec.json.decode(self.lacks, type=Spans)


def jobs_for(writer: Writer, sources: Iterable[Source], *, anew: bool) -> list[Job]:
    """The newest first. Each goes on from its cursor, unless it is to be read `anew`."""
    ordered = sorted(sources, key=lambda source: source.modified, reverse=True)
    return [Job(source) if anew else _job(writer, source) for source in ordered]


def keep(writer: Writer, intake: Intake) -> int | None:
    """Archive what was read, with its cursor. Returns the transcript's number if it was kept."""
    key = source_key(intake.source)
    sql = "SELECT stamp, transcript, skipped, cursor, lacks FROM sources WHERE key = ?"
    before = _Before(*next(iter(writer.archive.rows(sql, key)), ()))
    if not intake.replaces:
        held = writer.held(_heading(writer, intake))
        if not (held and before.cursor and held.number == before.transcript):
            intake = take_in(Job(intake.source))  # another copy changed the transcript meanwhile
    verdict, absorbed = _keep(writer, intake, before)
    if verdict and verdict not in HARMLESS:  # what was known of it holds for when it is mended
        absorbed = Absorbed(before.transcript, before.lacked)
    lacks = None if absorbed.lacks is None else msgspec.json.encode(absorbed.lacks).decode()
    writer.connection.execute(
        """INSERT OR REPLACE INTO sources (key, stamp, transcript, skipped, verdict, cursor, lacks)
        VALUES (?, ?, ?, ?, ?, ?, ?)""",
        (
            key,
            "" if intake.is_passing else stamp_of(intake.source),
            absorbed.number,
            intake.skipped + (0 if intake.replaces else before.skipped),
            verdict,
            intake.cursor if absorbed.ends_alike else None,
            lacks,
        ),
    )
    return None if verdict else absorbed.number


def _keep(writer: Writer, intake: Intake, before: _Before) -> tuple[str, Absorbed]:
    """The verdict, which is empty if the reading was taken, and what became of it."""
    if intake.problem:
        return intake.problem, Absorbed()
    has_talk = intake.content.tally.has_conversation or intake.rewound.tally.has_conversation
    if not (intake.info.id and has_talk):
        return "none of it could be read" if intake.skipped else NO_CONVERSATION, Absorbed()
    heading = with_own_id(writer, _heading(writer, intake), intake.source)
    if verdict := refusal(writer, heading):
        return verdict, Absorbed()
    held = writer.held(heading)
    lacked = before.lacked if held and held.number == before.transcript else None
    if held and not intake.replaces:
        return "", append(writer, held, heading, intake.content, intake.source, lacked or [])
    version, _, stamp = before.stamp.partition(" ")
    is_unchanged = stamp == intake.source.stamp
    origin = Origin(
        lacked,
        is_log=intake.cursor is not None,
        is_damaged=intake.skipped > before.skipped and lacked is not None and not is_unchanged,
        is_incomplete=intake.incomplete,
        is_unchanged=is_unchanged,
        has_new_parser=version not in ("", str(parser_for(heading.agent).version)),
    )
    replaced = intake.rewound.events()
    return "", absorb(writer, heading, intake.content, [], replaced, origin, intake.source)


def _job(writer: Writer, source: Source) -> Job:
    resumable = writer.archive.rows(
        """SELECT cursor, tally, finder, checksum, value
        FROM sources JOIN transcripts ON sources.transcript = number
        JOIN figures ON figures.transcript = number AND kind = 'timesheet'
        WHERE key = ? AND cursor IS NOT NULL AND sources.stamp LIKE ?""",
        *(source_key(source), f"{parser_for(source.agent).version} %"),
    )
    return Job(source, *resumable[0]) if resumable else Job(source)


def _heading(writer: Writer, intake: Intake) -> Heading:
    info, tally, source = intake.info, intake.content.tally, intake.source
    state = read_state(writer.workspace.paths.state, info.id) if info.id else None
    modified = min(max(source.modified, 0), LAST_TIME)
    return Heading(
        agent=source.agent,
        session=info.parent or info.id,
        subagent=info.id if info.parent else "",
        cwd=info.cwd,
        project=writer.project_of(info.cwd),
        title=nfc(info.title or tally.first_prompt),
        team=state.team if state else "",
        started=tally.started or modified,
        updated=tally.updated or modified,
        host=writer.host_of(source),
        branch=info.branch,
        name=info.name,
        internal=info.internal,
        moved_to=info.moved_to,
    )
