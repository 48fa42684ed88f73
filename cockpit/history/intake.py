"""Turns what a parser read into all that the archive keeps of it. Runs in worker processes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct, field

from cockpit.analysis.tally import Tally
from cockpit.analysis.timesheet import Timesheet
from cockpit.history.chunks import Chunk, pack, unpack
from cockpit.model import Call, Event, SessionInfo
from cockpit.parsers import parser_for
from cockpit.parsers.base import Source, UnreadableError
from cockpit.text.events import redacted
from cockpit.text.secrets import redact_values, safe_line

if TYPE_CHECKING:
    from cockpit.analysis.fixes import FixFinder

LAST_TIME = 3e10  # in the 30th century. Not every system can show a later one.


def _finder(saved: bytes = b"") -> FixFinder:
    from cockpit.analysis.fixes import FixFinder  # not for a search that finds nothing new

    return msgspec.msgpack.decode(saved, type=FixFinder) if saved else FixFinder()


class Content(Struct):
    """Redacted events and what they give. The first four cover earlier events too."""

    tally: Tally = field(default_factory=Tally)
    finder: FixFinder = field(default_factory=_finder)
    checksum: int = 0
    timesheet: Timesheet = field(default_factory=Timesheet)
    chunks: list[Chunk] = []
    files: dict[tuple[str, bool], int] = {}  # path and whether it was edited, to the position
    findings: list[tuple[str, bytes]] = []

    def extend(self, events: Iterable[Event], *, are_redacted: bool = False) -> Content:
        safe = events if are_redacted else map(redacted, events)
        self.chunks += pack(self._derive(safe), self.tally.events, self.checksum)
        self.checksum = self.chunks[-1].checksum if self.chunks else self.checksum
        return self

    def events(self) -> list[Event]:
        return [event for chunk in self.chunks for event in unpack(chunk.events)]

    def _derive(self, events: Iterable[Event]) -> Iterator[Event]:
        for position, event in enumerate(events, self.tally.events):
            if event.time and not 0 < event.time < LAST_TIME:
                event.time = None
            self.timesheet.add(event, self.tally)
            self.tally.add(event)
            for found in self.finder.add(position, event):
                self.findings.append((found.signature, msgspec.msgpack.encode(found)))
            if isinstance(event, Call):
                for path in event.paths:
                    self.files[path, event.kind == "edit"] = position
            yield event


class Job(Struct):
    source: Source
    cursor: bytes | None = None  # these five as archived, to go on from there
    tally: bytes = b""
    finder: bytes = b""
    checksum: int = 0
    timesheet: bytes = b""


class Intake(Struct):
    source: Source
    info: SessionInfo = field(default_factory=SessionInfo)
    content: Content = field(default_factory=Content)
    replaces: bool = True
    incomplete: bool = False
    cursor: bytes | None = None
    skipped: int = 0
    rewound: Content = field(default_factory=Content)
    problem: str = ""
    is_passing: bool = False  # the problem may go away with no change to the file


def take_in(job: Job) -> Intake:
    """Reads one source. It never raises: one bad file must not stop the rest."""
    try:
        return _take_in(job)
    except (OSError, UnreadableError) as error:
        problem = safe_line(getattr(error, "strerror", None) or str(error))
        return Intake(job.source, problem=problem, is_passing=True)
    except Exception as error:
        return Intake(job.source, problem=f"cockpit could not parse it ({type(error).__name__})")


def take_in_all(jobs: list[Job]) -> list[Intake]:
    return [take_in(job) for job in jobs]


def _take_in(job: Job) -> Intake:
    cursor = msgspec.json.decode(job.cursor) if job.cursor else None
    reading = parser_for(job.source.agent).read(job.source, cursor)
    content = Content()
    if not reading.replaces:
        content.tally = msgspec.msgpack.decode(job.tally, type=Tally)
        content.finder = _finder(job.finder)
        content.checksum = job.checksum
        content.timesheet = msgspec.msgpack.decode(job.timesheet, type=Timesheet)
    content.extend(reading.events)
    info = msgspec.structs.replace(reading.info, title=safe_line(reading.info.title))
    saved = msgspec.json.encode(redact_values(reading.cursor)) if reading.cursor else None
    rewound = Content().extend(reading.rewound)
    about = (reading.replaces, reading.incomplete, saved, reading.skipped)
    return Intake(job.source, info, content, *about, rewound)
