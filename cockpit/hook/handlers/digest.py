"""A small, redacted summary of a session's transcript, advanced over its new bytes."""

from pathlib import Path

import msgspec
from msgspec import Struct, field

from cockpit.analysis import VERSION
from cockpit.analysis.session import Analysis
from cockpit.files import write_atomically
from cockpit.locks import FileLock
from cockpit.model import Event, Result
from cockpit.parsers import parser_for
from cockpit.parsers.base import Cursor, Source
from cockpit.state.sessions import State, session_file
from cockpit.text.events import redacted
from cockpit.text.secrets import RULES_VERSION, redact_values
from cockpit.workspace import Workspace

SUFFIX = ".digest"
_ENDED_CALLS_KEPT = 32


class Digest(Struct):
    basis: str = ""  # the versions and settings that it was made with
    stamp: str = ""
    size: int = 0  # of the transcript, up to the cursor
    cursor: Cursor | None = None
    analysis: Analysis = field(default_factory=Analysis)
    branch: str = ""
    ended_calls: list[str] = []  # the latest ids

    def add(self, event: Event) -> None:
        self.analysis.add(redacted(event))
        if isinstance(event, Result) and event.outcome != "running":
            self.ended_calls = [*self.ended_calls, event.call][-_ENDED_CALLS_KEPT:]


class Advance(Struct):
    digest: Digest
    calls_before: int | None  # since the last compaction; None at the first reading
    replaced: bool = False  # what was read before no longer stands


class TooLongError(Exception):
    """More is unread than the caller has time for."""


def advance(
    workspace: Workspace, state: State, source: Source, *, wait: float, most_bytes: float
) -> Advance:
    """Reads the new bytes. Raises TimeoutError if another process is at it past `wait` seconds."""
    parser, settings = parser_for(state.agent), workspace.settings.struggle
    basis = f"{VERSION} {parser.version} {RULES_VERSION} {settings}"
    path = session_file(workspace.paths.state, state.id, SUFFIX)
    digest = _load(path, basis)
    if source.stamp != digest.stamp and abs(source.size - digest.size) > most_bytes:
        raise TooLongError
    calls_before = digest.analysis.tally.calls_since_compact if digest.stamp else None
    if source.stamp == digest.stamp:
        return Advance(digest, calls_before)
    with FileLock(f"{path}.lock", wait):
        reading = parser.read(source, digest.cursor)
        if reading.replaces:
            digest = Digest(basis, analysis=Analysis(settings))
        for event in reading.events:
            digest.add(event)
        digest.stamp, digest.cursor = source.stamp, redact_values(reading.cursor)
        digest.branch = redact_values(reading.info.branch)
        digest.size = source.size if reading.cursor else 0
        if state.off_record:
            Path(path).unlink(missing_ok=True)
        else:
            write_atomically(path, msgspec.msgpack.encode(digest))
    return Advance(digest, calls_before, reading.replaces)


def _load(path: str, basis: str) -> Digest:
    try:
        digest = msgspec.msgpack.decode(Path(path).read_bytes(), type=Digest)
    except (OSError, ValueError, msgspec.DecodeError):
        return Digest(basis)
    return digest if digest.basis == basis else Digest(basis)
