"""Exchanges what is new with another machine's cockpit, over the person's own ssh.

The sender lists its transcripts, and the receiver asks for those that it lacks and may keep, a few
at a time. Neither holds its archive's lock while it waits for the other, or remembers anything of
an unfinished exchange, so a cut loses only the time.
"""

from __future__ import annotations

import io
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from cockpit.errors import CockpitError
from cockpit.history.archive import PARTS, Archive
from cockpit.history.tombstones import hashed
from cockpit.history.transfer import LINE_LIMIT, Importer, exportable, is_sound, write_export
from cockpit.history.writer import Heading, Writer
from cockpit.text.display import one_line
from cockpit.workspace import Workspace

Message = TypeVar("Message")
Outcomes = dict[str, int]  # as Importer counts them

_PROTOCOL = 1
_GREETING = b'{"cockpit_sync":'
_BATCH = 50  # transcripts
_MOST_NOISE = 1000  # lines that a login script may print
_NOT_FOUND = 127
# A shell that ssh starts for one command often lacks the folder that uv and pipx install into.
_PROGRAMS = ("cockpit", "~/.local/bin/cockpit")


class Remote(Struct, frozen=True):
    destination: str  # as ssh takes it
    ssh: tuple[str, ...] = ("ssh",)
    program: str = ""  # a shell command that starts cockpit there

    def command(self, *words: str, terminal: bool = False) -> list[str]:
        there = f"{self.program or _PROGRAMS[0]} {shlex.join(words)}"
        return [*self.ssh, *(["-t"] if terminal else []), self.destination, there]


class Synced(Struct):
    host: str
    received: Outcomes | None = None  # None for a direction that was not asked for
    sent: Outcomes | None = None


class _Greeting(Struct):
    cockpit_sync: int
    host: str


class _Request(Struct):
    host: str
    pull: bool
    push: bool


class _Offer(Struct):
    heading: Heading
    checksums: list[int]


class _CutOffError(Exception):
    pass


class _Link(io.RawIOBase):
    """Messages as lines of JSON, and files as blocks that each follow their length."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self.incoming, self._outgoing = incoming, outgoing

    def say(self, message: object, block: bytes = b"") -> None:
        try:
            self._outgoing.write(msgspec.json.encode(message) + b"\n" + block)
            self._outgoing.flush()
        except OSError:
            raise _CutOffError from None

    def hear(self, kind: type[Message]) -> Message:
        line = self.incoming.readline(LINE_LIMIT)
        try:
            if line.endswith(b"\n"):
                return msgspec.json.decode(line, type=kind)
        except msgspec.DecodeError:
            raise CockpitError("the other side's answer makes no sense") from None
        raise _CutOffError

    def write(self, block: bytes) -> int:  # type: ignore[override]
        if block:
            self.say(len(block), bytes(block))
        return len(block)

    def receive_into(self, file: IO[bytes]) -> None:
        while size := self.hear(int):
            if not 0 < size <= LINE_LIMIT or file.write(self.incoming.read(size)) < size:
                raise _CutOffError
        file.seek(0)


def sync(
    workspace: Workspace,
    remote: Remote,
    *,
    pull: bool,
    push: bool,
    progress: Callable[[float], None],
) -> Synced:
    """Exchanges transcripts. The other side catches up first; the caller does so here."""
    if remote.destination.startswith("-") or not remote.destination.strip():
        raise CockpitError(f"{remote.destination!r} is not the name of a host")
    with _connected(remote) as (link, host, found):
        link.say(_Request(workspace.host, pull, push))
        synced, importer = Synced(host), Importer(workspace)
        with importer.writing() as writer:
            writer.set_mark(f"remote {host}", msgspec.json.encode(found).decode())
        if pull:
            synced.received = _receive(workspace, link, host, progress)
        if push:
            synced.sent = _send(workspace, link, progress)
        return synced


def serve(workspace: Workspace, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
    """The other end of `sync`."""
    link = _Link(incoming, outgoing)
    try:
        outgoing.write(b"\n")  # a login script's last line may be open
        link.say(_Greeting(_PROTOCOL, workspace.host))
        request = link.hear(_Request)
        if request.pull:
            _send(workspace, link, lambda _: None)
        if request.push:
            _receive(workspace, link, request.host, lambda _: None)
    except _CutOffError:
        raise CockpitError("the connection was cut") from None


def remotes(archive: Archive) -> dict[str, Remote]:
    """The machines that this one has called, and how each was last reached."""
    marks = archive.rows("SELECT name, value FROM marks WHERE name LIKE 'remote %'")
    return {name.partition(" ")[2]: msgspec.json.decode(way, type=Remote) for name, way in marks}


@contextmanager
def _connected(remote: Remote) -> Iterator[tuple[_Link, str, Remote]]:
    """The link, what the other machine calls itself, and how its cockpit was started."""
    for program in (remote.program,) if remote.program else _PROGRAMS:
        found, pipe = replace(remote, program=program), subprocess.PIPE
        with tempfile.TemporaryFile() as complaints:
            command = found.command("sync", "--serve")
            ssh = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=complaints)
            assert ssh.stdin
            assert ssh.stdout
            link, host = _Link(ssh.stdout, ssh.stdin), None
            try:
                host = _greeted(link, remote.destination)
                yield link, host, found
                return
            except _CutOffError:
                pass
            finally:
                _end(ssh)
            complaints.seek(0)
            said = complaints.read()[-2000:].decode(errors="replace").strip().splitlines()
        cause = (
            one_line(said[-1].removeprefix("Error: "), 200) if said else "the connection was cut"
        )
        if host is not None:
            raise CockpitError(
                f"{remote.destination}: {cause}; what arrived is kept, so sync again"
            )
        if ssh.returncode != _NOT_FOUND:
            hint = "; upgrade cockpit there" if "No such command" in cause else ""
            raise CockpitError(f"{remote.destination}: {cause}{hint}")
    raise CockpitError(f"cockpit was not found on {remote.destination}; name it with --program")


def _greeted(link: _Link, destination: str) -> str:
    for _ in range(_MOST_NOISE):
        line = link.incoming.readline(4096)
        if line.startswith(_GREETING):
            with suppress(msgspec.DecodeError):
                greeting = msgspec.json.decode(line, type=_Greeting)
                if greeting.cockpit_sync == _PROTOCOL:
                    return greeting.host
            raise CockpitError(f"{destination} has a newer cockpit; upgrade this one")
        if not line:
            break
    raise _CutOffError


def _end(ssh: subprocess.Popen[bytes]) -> None:
    for stream in filter(None, (ssh.stdin, ssh.stdout)):
        with suppress(OSError):
            stream.close()
    try:
        ssh.wait(5)
    except subprocess.TimeoutExpired:
        ssh.kill()
        ssh.wait()


def _send(workspace: Workspace, link: _Link, progress: Callable[[float], None]) -> Outcomes:
    archive = Archive(workspace.paths)
    own = exportable(archive)
    link.say([_Offer(replace(one.heading, title=""), one.checksums) for one in own])
    while batch := link.hear(list[int]):
        if not all(0 <= at < len(own) for at in batch):
            raise CockpitError("the other side asks for what was not offered")
        write_export(archive, (own[at] for at in batch), link)  # type: ignore[arg-type]
        link.say(0)
        progress(batch[-1] / len(own))
    return link.hear(Outcomes)


def _receive(
    workspace: Workspace, link: _Link, host: str, progress: Callable[[float], None]
) -> Outcomes:
    offers, importer = link.hear(list[_Offer]), Importer(workspace)
    with importer.writing() as writer:
        wanted = [at for at, one in enumerate(offers) if _is_wanted(writer, importer, host, one)]
    for start in range(0, len(wanted), _BATCH):
        link.say(batch := wanted[start : start + _BATCH])
        with tempfile.TemporaryFile(dir=workspace.paths.data) as file:
            link.receive_into(file)
            with importer.writing() as writer:
                importer.read(writer, file, f"what {host} sent")
                writer.connection.executemany(
                    "REPLACE INTO sources (key, stamp, skipped, verdict) VALUES (?, ?, 0, '')",
                    [_receipt(host, offers[at]) for at in batch],
                )
        progress((start + len(batch)) / len(wanted))
    link.say([])
    link.say(importer.outcomes)
    return importer.outcomes


def _is_wanted(writer: Writer, importer: Importer, host: str, offer: _Offer) -> bool:
    heading = importer.admitted(writer, offer.heading) if is_sound(offer.heading) else None
    if heading is None:
        return False
    held = (writer.held(heading.beside(suffix)) for suffix in PARTS)
    sql = "SELECT 1 FROM sources WHERE key = ? AND stamp = ?"
    is_same = [one.checksum if one else 0 for one in held] == offer.checksums
    return not is_same and not writer.archive.rows(sql, *_receipt(host, offer))


def _receipt(host: str, offer: _Offer) -> tuple[str, str]:
    """A key and a stamp, for a copy that was taken in and still differs, as an older one does."""
    heading = offer.heading
    name = f"{host} {heading.agent} {heading.session} {heading.subagent}"
    return hashed(name), str(offer.checksums)
