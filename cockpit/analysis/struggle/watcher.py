"""The interface of a kind of struggle, and the state that all kinds share."""

from bisect import insort
from collections.abc import Sequence
from typing import ClassVar, Generic, TypeVar

from msgspec import Struct, field

from cockpit.analysis.actions import Action
from cockpit.analysis.clock import Clock, Cost
from cockpit.analysis.steps import Step
from cockpit.analysis.struggle.episodes import Episode, Evidence, Role, Round, is_housekeeping
from cockpit.analysis.struggle.turn import Turn
from cockpit.model import Call, Event, Interrupt, Prompt, Reply, Result, TurnEnd
from cockpit.settings import StruggleSettings
from cockpit.text.display import one_line

_STEPS_KEPT = 24
_ATTEMPTS_KEPT = 10
_EVIDENCE_KEPT = 8
_CASES_KEPT = 12
_MOVED_ON_AFTER = 20  # calls with no sign, if a prompt came too


class Case(Struct, kw_only=True, omit_defaults=True):
    """Signs of one problem. It is an episode once it has been reported."""

    subject: str = ""
    count: int = 0
    evidence: list[Evidence] = []
    attempts: list[Step] = []
    command: str = ""
    error: str = ""
    errors: dict[str, int] = {}
    cause: str = ""
    standing: Round | None = None
    time: float | None = None
    last_time: float | None = None
    cost: Cost = Cost()
    latest: Cost = Cost()  # the clock when its cost was last added to
    prompt: int = 0  # how many prompts there had been at its last sign
    reported: bool = False
    set_aside: bool = False  # no longer open, though it can still be resolved

    @property
    def position(self) -> int:
        """Of its last sign."""
        return self.evidence[-1].position


class ThreadState(Struct, omit_defaults=True):
    """What is known of the main thread, or of one subagent's."""

    settings: StruggleSettings = StruggleSettings()
    subagent: str = ""  # its id
    clock: Clock = field(default_factory=Clock)
    turn: Turn = field(default_factory=Turn)
    steps: list[Step] = []  # the latest
    closed: list[Episode] = []
    waited: bool = False  # the last call only let time pass
    failing: list[Evidence] = []  # the errors of commands that have not passed since, newest first
    recovered: int | None = None  # the position of the last call at which one of them passed

    def record(self, steps: list[Step]) -> None:
        self.steps += steps
        del self.steps[:-_STEPS_KEPT]

    def steps_after(self, position: int) -> list[Step]:
        return [step for step in self.steps if step.position > position]

    def fix_since(self, position: int) -> list[Step]:
        return [step for step in self.steps_after(position) if step.verb != "searched"]

    def note(self, case: Case, position: int, text: str) -> None:
        """Add a sign. The first one and the latest ones are kept as evidence."""
        self.charge(case, position)
        case.time, case.last_time = case.time or self.clock.time, self.clock.time
        case.count += 1
        case.prompt, case.set_aside = self.clock.prompts, False
        insort(case.evidence, Evidence(position, one_line(text, 200)), key=lambda x: x.position)
        del case.evidence[1 : 1 - _EVIDENCE_KEPT]

    def charge(self, case: Case, position: int) -> None:
        """Add what was spent since its last sign to its cost, unless that went on other work."""
        if case.evidence and not self.has_moved_on(case):
            case.cost += self.clock.spent - case.latest
        elif position == self.clock.last_call:
            case.cost += Cost(calls=1)
        case.latest = self.clock.spent

    def note_attempts(self, case: Case) -> None:
        """All that was done since the case began has not helped."""
        known = case.attempts[-1].position if case.attempts else case.evidence[0].position - 1
        tried = [step for step in self.steps_after(known) if not is_housekeeping(step)]
        case.attempts = [*case.attempts, *tried][-_ATTEMPTS_KEPT:]

    def calls_since(self, case: Case) -> int:
        return self.clock.calls - case.latest.calls

    def prompts_since(self, case: Case) -> int:
        return self.clock.prompts - case.prompt

    def has_moved_on(self, case: Case) -> bool:
        return self.prompts_since(case) > 0 and self.calls_since(case) > _MOVED_ON_AFTER


C = TypeVar("C", bound=Case)


class Watcher(Struct, Generic[C], omit_defaults=True, tag=True):
    """Looks for one kind of struggle in one thread. A kind overrides the `on_` methods it needs."""

    kind: ClassVar[str]
    label: ClassVar[str]  # as in "failed 3x"
    role: ClassVar[Role]
    cases: list[C] = []

    def add(self, position: int, event: Event, action: Action | None, state: ThreadState) -> None:
        if isinstance(event, Prompt):
            self.on_prompt(state)
        if state.turn.just_pushed_back:
            self.on_pushback(state)
        match event:
            case Result() if action:
                if self.cases:
                    self.drop_older(state.settings.calls_apart, state)
                self.on_action(action, state)
            case Call():
                self.on_call(position, event, state)
            case Reply():
                self.on_reply(position, event.text, state)
            case Interrupt():
                self.on_interrupt(position, state)
            case TurnEnd():
                self.on_turn_end(state)

    def on_prompt(self, state: ThreadState) -> None:
        """`state.turn` has what the person said."""

    def on_pushback(self, state: ThreadState) -> None:
        """The turn's prompt has turned out to say that the work is wrong."""

    def on_reply(self, position: int, text: str, state: ThreadState) -> None: ...

    def on_call(self, position: int, call: Call, state: ThreadState) -> None: ...

    def on_action(self, action: Action, state: ThreadState) -> None:
        """A call has ended. Its steps are not yet among `state.steps`."""

    def on_interrupt(self, position: int, state: ThreadState) -> None: ...

    def on_turn_end(self, state: ThreadState) -> None: ...

    def is_major(self, case: C, state: ThreadState, *, is_open: bool) -> bool:
        return False

    def shown(self, case: C) -> str:
        """The subject of its episode."""
        return case.subject

    def episodes(self, state: ThreadState) -> list[Episode]:
        """Those that have not ended."""
        return [self._episode(c, state, is_open=not c.set_aside) for c in self.reported]

    @property
    def reported(self) -> list[C]:
        return [case for case in self.cases if case.reported]

    def start(self, case: C, state: ThreadState) -> C:
        if len(self.cases) >= _CASES_KEPT:
            self.drop(min(self.cases, key=lambda old: (old.reported, old.position)), state)
        self.cases.append(case)
        return case

    def resolve(self, case: C, state: ThreadState, position: int, fix: Sequence[Step]) -> None:
        self.cases.remove(case)
        if case.reported:
            end = case.position if state.has_moved_on(case) else position
            state.charge(case, position)
            state.closed.append(self._episode(case, state, end=end, fix=tuple(fix)))

    def drop(self, case: C, state: ThreadState) -> None:
        """End it unresolved."""
        self.cases.remove(case)
        if case.reported:
            state.closed.append(self._episode(case, state))

    def drop_older(self, calls: int, state: ThreadState) -> None:
        for case in [case for case in self.cases if state.calls_since(case) > calls]:
            self.drop(case, state)

    def drop_all(self, state: ThreadState) -> None:
        self.drop_older(-1, state)

    def drop_reported(self, state: ThreadState) -> None:
        for case in self.reported:
            self.drop(case, state)

    def merge(self, other: C, into: C) -> None:
        """Two cases turn out to be one."""
        self.cases.remove(other)
        if other.evidence[0].position < into.evidence[0].position:
            into.subject, into.time = other.subject, other.time
            into.cost = other.cost + (into.latest - other.latest)
        into.count += other.count
        into.evidence = sorted(other.evidence + into.evidence, key=lambda sign: sign.position)
        del into.evidence[1 : 1 - _EVIDENCE_KEPT]

    def _episode(
        self,
        case: C,
        state: ThreadState,
        *,
        end: int = 0,
        is_open: bool = False,
        fix: tuple[Step, ...] | None = None,
    ) -> Episode:
        return Episode(
            kind=self.kind,
            label=self.label,
            role=self.role,
            weight="major" if self.is_major(case, state, is_open=is_open) else "minor",
            subagent=state.subagent,
            subject=one_line(self.shown(case)),
            count=case.count,
            position=case.evidence[0].position,
            end=max(end, case.position),
            open=is_open,
            resolved=fix is not None,
            time=case.time,
            last_time=case.last_time,
            command=case.command,
            error=case.error,
            cause=case.cause,
            standing=case.standing,
            evidence=tuple(case.evidence),
            attempts=tuple(step for step in case.attempts if step not in (fix or ())),
            fix=fix or (),
            cost=case.cost,
        )


def reaches(count: int, threshold: int) -> bool:
    """A threshold of 0 turns its kind off."""
    return 0 < threshold <= count
