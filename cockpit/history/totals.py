"""Totals over many sessions. A call that forks copied counts once, under the oldest of them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable

from msgspec import Struct, field

from cockpit.analysis.tally import Tally
from cockpit.history.archive import Archive, Session
from cockpit.history.chunks import fingerprints
from cockpit.model import Call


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


def own_shares(archive: Archive, transcripts: list[Session]) -> list[tuple[Session, Tally]]:
    """Each transcript with the tally of what it did not inherit from another of them."""
    calls: defaultdict[int, list[bytes]] = defaultdict(list)
    for number, packed in archive.rows("SELECT transcript, calls FROM chunks ORDER BY 1, first"):
        calls[number] += fingerprints(packed)
    seen: set[bytes] = set()
    shares = []
    for transcript in sorted(transcripts, key=lambda one: (one.started, one.updated)):
        own = calls[transcript.transcript]
        copied = next((at for at, call in enumerate(own) if call not in seen), len(own))
        seen.update(own)
        shares.append(
            (transcript, _after(archive, transcript, copied) if copied else transcript.tally)
        )
    return shares


def totals_by(
    shares: list[tuple[Session, Tally]], name: Callable[[Session], str]
) -> dict[str, Totals]:
    """By the name of each transcript's session, the busiest first. An empty name is left out."""
    names = {(one.agent, one.id): name(one) for one, _ in shares if not one.subagent}
    groups: defaultdict[str, Totals] = defaultdict(Totals)
    for transcript, own in shares:
        if group := names.get((transcript.agent, transcript.id)):
            groups[group].add(transcript, own)
    return dict(sorted(groups.items(), key=lambda group: -group[1].tool_calls))


def _after(archive: Archive, transcript: Session, calls: int) -> Tally:
    tally = Tally()
    for event in archive.stream(transcript.transcript):
        if not calls:
            tally.add(event)
        elif isinstance(event, Call):
            calls -= 1
    return tally
