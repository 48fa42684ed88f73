"""Totals over many sessions. A call that forks copied counts once, under the oldest of them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from cockpit.analysis.tally import Tally
from cockpit.analysis.timesheet import Timesheet
from cockpit.history.archive import Archive, Session
from cockpit.history.reader import Pages
from cockpit.model import Call

_decode_timesheet = msgspec.msgpack.Decoder(Timesheet).decode


class Share(Struct, frozen=True):
    """The part of a transcript that is its own."""

    session: Session
    start: int  # the position after what it inherited


class Totals(Struct):
    sessions: int = 0
    prompts: int = 0
    tool_calls: int = 0  # subagents' included
    failed_calls: int | None = None  # unknown where no agent of them records how calls end
    compactions: int = 0
    active_minutes: float = 0
    tools: Counter[str] = field(default_factory=Counter)

    def add(self, transcript: Session, own: Tally) -> None:
        self.sessions += not transcript.subagent
        self.prompts += own.prompts
        self.compactions += own.compactions
        self.active_minutes += 0 if transcript.subagent else own.active_seconds / 60
        for counts in (own.main, own.subagents):
            for name, count in counts.by_tool.items():
                self.tool_calls += count.calls
                self.tools[name] += count.calls
            if own.main.knows_failures and own.subagents.knows_failures:
                self.failed_calls = (self.failed_calls or 0) + counts.total.failed


def own_shares(archive: Archive, transcripts: list[Session]) -> list[Share]:
    """Each transcript, less what it inherited from an older one of the whole archive."""
    packed: defaultdict[int, bytes] = defaultdict(bytes)
    for number, calls in archive.rows("SELECT transcript, calls FROM chunks ORDER BY 1, first"):
        packed[number] += calls
    wanted = {one.transcript: one for one in transcripts}
    holders: dict[int, int] = {}  # by a call's fingerprint, the latest transcript that has it
    shares = []
    order = "SELECT number FROM transcripts WHERE NOT hidden ORDER BY started, updated"
    for (number,) in archive.rows(order):
        own = _numbers(packed[number])
        if transcript := wanted.get(number):
            copied = next((at for at, call in enumerate(own) if call not in holders), len(own))
            start = 0
            if copied:
                origin = holders[last := own[copied - 1]]
                theirs = _numbers(packed[origin]).index(last) + 1
                start = _parting(archive, (number, copied), (origin, theirs))
            shares.append(Share(transcript, start))
        holders |= dict.fromkeys(own, number)
    return shares


def shares_of(archive: Archive, sessions: list[Session]) -> list[Share]:
    """The shares of these sessions and their subagents."""
    chosen = {(one.agent, one.id) for one in sessions}
    ids = msgspec.json.encode([one.id for one in sessions]).decode()
    families = archive.select("session IN (SELECT value FROM json_each(?))", ids)
    return own_shares(archive, [one for one in families if (one.agent, one.id) in chosen])


def own_tally(archive: Archive, share: Share) -> Tally:
    return _fold(archive, share)[0] if share.start else share.session.tally


def own_timesheet(archive: Archive, share: Share) -> Timesheet:
    sql = "SELECT value FROM figures WHERE transcript = ? AND kind = 'timesheet'"
    for (kept,) in () if share.start else archive.rows(sql, share.session.transcript):
        with suppress(msgspec.DecodeError):  # another version's
            return _decode_timesheet(kept)
    return _fold(archive, share)[1]


def totals_by(
    shares: list[tuple[Session, Tally]], name: Callable[[Session], str]
) -> dict[str, Totals]:
    """Totals by the `name` of each session, the busiest first. An empty name is left out."""
    names = {(one.agent, one.id): name(one) for one, _ in shares if not one.subagent}
    groups: defaultdict[str, Totals] = defaultdict(Totals)
    for transcript, own in shares:
        if group := names.get((transcript.agent, transcript.id)):
            groups[group].add(transcript, own)
    return dict(sorted(groups.items(), key=lambda group: -group[1].tool_calls))


def _numbers(calls: bytes) -> list[int]:
    """Fingerprints as numbers, which are far quicker to cut out than bytes."""
    return memoryview(calls).cast("Q").tolist()


def _parting(archive: Archive, fork: tuple[int, int], origin: tuple[int, int]) -> int:
    """Where a fork's own events begin. Each is a transcript and its count of calls in common."""
    start, at = _after_calls(archive, *fork), _after_calls(archive, *origin)
    ours, theirs = Pages(archive, fork[0]), Pages(archive, origin[0])
    while (own := ours[start]) and (other := theirs[at]):
        if replace(own, time=None) != replace(other, time=None):
            break
        start, at = start + 1, at + 1
    return start


def _after_calls(archive: Archive, transcript: int, count: int) -> int:
    sql = "SELECT first, calls FROM chunks WHERE transcript = ? ORDER BY first"
    for first, calls in archive.rows(sql, transcript):
        if count <= (held := len(_numbers(calls))):
            chunk = archive.chunk_at(transcript, first).items()
            return [at for at, x in chunk if isinstance(archive.decoded(x), Call)][count - 1] + 1
        count -= held
    return 0  # it was rewritten meanwhile


def _fold(archive: Archive, share: Share) -> tuple[Tally, Timesheet]:
    tally, timesheet = Tally(), Timesheet()
    for event in archive.stream(share.session.transcript, share.start):
        timesheet.add(event, tally)
        tally.add(event)
    return tally, timesheet
