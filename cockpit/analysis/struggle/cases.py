"""Episodes in the making, and what the watchers of all kinds share."""

from collections.abc import Sequence
from typing import ClassVar, Generic, TypeVar

from msgspec import Struct, field

from cockpit.analysis.clock import Clock
from cockpit.analysis.steps import Step
from cockpit.analysis.struggle.episodes import Cost, Episode, Evidence, Kind
from cockpit.text.display import one_line

_STEPS_KEPT = 24
_ATTEMPTS_KEPT = 10
_EVIDENCE_KEPT = 8
_CASES_KEPT = 12


class PendingEpisode(Struct, kw_only=True, omit_defaults=True):
    """Signs of one problem. It is an episode once it has been reported."""

    subject: str = ""
    count: int = 0
    evidence: list[Evidence] = []
    attempts: list[Step] = []
    command: str = ""
    error: str = ""
    time: float | None = None
    began: Cost = Cost()  # the clock at its first sign
    latest: Cost = Cost()  # and at its last
    reported: bool = False
    set_aside: bool = False  # no longer open, though it can still be resolved

    @property
    def position(self) -> int:
        """Of its last sign."""
        return self.evidence[-1].position


class DetectorState(Struct, omit_defaults=True):
    clock: Clock = field(default_factory=Clock)
    steps: list[Step] = []  # the latest
    closed: list[Episode] = []
    waited: bool = False  # the last call only let time pass

    def record(self, steps: list[Step]) -> None:
        self.steps += steps
        del self.steps[:-_STEPS_KEPT]

    def steps_after(self, position: int) -> list[Step]:
        return [step for step in self.steps if step.position > position]

    def fix_since(self, position: int) -> list[Step]:
        return [step for step in self.steps_after(position) if step.verb != "searched"]

    def note(self, case: PendingEpisode, position: int, text: str) -> None:
        """Add a sign. The first one and the latest ones are kept as evidence."""
        if not case.evidence:
            case.time, case.began = self.clock.time, self.clock.spent
        case.count += 1
        case.latest, case.set_aside = self.clock.spent, False
        case.evidence.append(Evidence(position, one_line(text, 200)))
        del case.evidence[1 : 1 - _EVIDENCE_KEPT]

    def note_attempts(self, case: PendingEpisode) -> None:
        """All that was done since the case began has not helped."""
        known = case.attempts[-1].position if case.attempts else case.evidence[0].position - 1
        case.attempts = [*case.attempts, *self.steps_after(known)][-_ATTEMPTS_KEPT:]

    def calls_since(self, case: PendingEpisode) -> int:
        return self.clock.calls - case.latest.calls


C = TypeVar("C", bound=PendingEpisode)


class Watcher(Struct, Generic[C], omit_defaults=True):
    kind: ClassVar[Kind]
    cases: list[C] = []

    @property
    def episodes(self) -> list[Episode]:
        """Those that have not ended."""
        return [
            self._episode(c, c.position, c.latest, is_open=not c.set_aside)
            for c in self._reported()
        ]

    def start(self, case: C, book: DetectorState) -> C:
        if len(self.cases) >= _CASES_KEPT:
            self.drop(min(self.cases, key=lambda old: (old.reported, old.position)), book)
        self.cases.append(case)
        return case

    def resolve(
        self, case: C, book: DetectorState, position: int, fix: Sequence[Step] = ()
    ) -> None:
        self.cases.remove(case)
        if case.reported:
            book.closed.append(self._episode(case, position, book.clock.spent, fix=tuple(fix)))

    def drop(self, case: C, book: DetectorState) -> None:
        """End it unresolved."""
        self.cases.remove(case)
        if case.reported:
            book.closed.append(self._episode(case, case.position, case.latest))

    def drop_older(self, calls: int, book: DetectorState) -> None:
        for case in [case for case in self.cases if book.calls_since(case) > calls]:
            self.drop(case, book)

    def drop_all(self, book: DetectorState) -> None:
        self.drop_older(-1, book)

    def drop_reported(self, book: DetectorState) -> None:
        for case in self._reported():
            self.drop(case, book)

    def merge(self, other: C, into: C) -> None:
        """Two cases turn out to be one."""
        self.cases.remove(other)
        if other.evidence[0].position < into.evidence[0].position:
            into.subject, into.time, into.began = other.subject, other.time, other.began
        into.count += other.count
        into.evidence = sorted(other.evidence + into.evidence, key=lambda sign: sign.position)
        del into.evidence[1 : 1 - _EVIDENCE_KEPT]

    def shown(self, case: C) -> str:
        """The subject of its episode."""
        return case.subject

    def _reported(self) -> list[C]:
        return [case for case in self.cases if case.reported]

    def _episode(
        self,
        case: C,
        end: int,
        spent: Cost,
        *,
        is_open: bool = False,
        fix: tuple[Step, ...] | None = None,
    ) -> Episode:
        # The clock is read when a call ends, so the call that began the case is added.
        cost = spent - case.began + Cost(calls=self.kind not in ("re_ask", "user_correction"))
        return Episode(
            kind=self.kind,
            subject=one_line(self.shown(case)),
            count=case.count,
            position=case.evidence[0].position,
            end=end,
            open=is_open,
            resolved=fix is not None,
            time=case.time,
            command=case.command,
            error=case.error,
            evidence=tuple(case.evidence),
            attempts=tuple(step for step in case.attempts if step not in (fix or ())),
            fix=fix or (),
            cost=cost,
            weight="major" if self.kind in ("failure_loop", "user_correction") else "minor",
        )


def reaches(count: int, threshold: int) -> bool:
    """A threshold of 0 turns its kind off."""
    return 0 < threshold <= count
