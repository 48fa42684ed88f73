"""When an agent worked and waited, and what it used. Cheap enough to keep for every transcript."""

from collections.abc import Iterable

from msgspec import Struct

from cockpit.analysis.clock import LONGEST_SILENCE, is_instant
from cockpit.analysis.tally import BREAK_SECONDS, Tally
from cockpit.model import Call, Event, Permission, Prompt, Result, Usage

Span = tuple[float, float]

LONGEST_WAIT = 1800  # after that the person is away
_SLOT_SECONDS = 900  # every time zone's midnight falls between two slots
_INSTANT_SECONDS = 5
_RECENT_KEPT = 16


class Use(Struct, array_like=True, gc=False):
    read: int = 0  # the context of each request, cached or not
    written: int = 0
    cost: float | None = None  # in US dollars, of the requests whose agent reported it

    def add(self, other: "Use", times: int = 1) -> None:
        self.read += times * other.read
        self.written += times * other.written
        if other.cost is not None:
            self.cost = (self.cost or 0) + times * other.cost


class Slot(Struct, array_like=True):
    models: dict[str, Use] = {}
    calls: dict[str, int] = {}  # by kind of tool


class Timesheet(Struct, omit_defaults=True):
    worked: list[Span] = []
    waited: list[Span] = []  # for the person, as far as the transcript lets one guess
    slots: dict[int, Slot] = {}  # by their start; 0 for what has no time
    instants: list[str] = []  # the latest calls that take no time of their own
    requests: dict[str, tuple[int, str, Use]] = {}  # the latest by id, since one may be corrected

    def add(self, event: Event, before: Tally) -> None:
        """`before` is the tally of the events before this one."""
        now, last = event.time, before.updated
        if now and last and now > last:
            self._spend(last, now, event, before)
        if type(event) is Call:
            calls = self._slot(_slot_start(now or last)).calls
            calls[event.kind] = calls.get(event.kind, 0) + 1
            if is_instant(event):
                self.instants = [*self.instants[-_RECENT_KEPT:], event.id]
        elif type(event) is Usage and (event.cost is not None or not event.estimated):
            self._use(event, _slot_start(now or last))

    def _spend(self, start: float, end: float, event: Event, before: Tally) -> None:
        seconds, is_prompt = end - start, type(event) is Prompt
        if is_prompt and not event.subagent and before.activity != "working":
            if not before.has_exited:
                self.waited += counted_wait(start, end, is_mid_turn=False)
        elif seconds > _INSTANT_SECONDS and self._is_answer(event):
            self.waited += counted_wait(start, end, is_mid_turn=True)
        elif before.activity == "idle" and not event.subagent and before.prompts:
            return  # a task in the background woke it
        elif seconds <= BREAK_SECONDS or (not is_prompt and before.activity != "replied"):
            end = min(end, start + LONGEST_SILENCE)
            if self.worked and self.worked[-1][1] == start:
                start = self.worked.pop()[0]
            self.worked.append((start, end))

    def _is_answer(self, event: Event) -> bool:
        if type(event) is Result:
            return event.outcome == "rejected" or event.call in self.instants
        return type(event) is Permission and event.answered

    def _use(self, usage: Usage, start: int) -> None:
        if earlier := self.requests.pop(usage.id, None):
            self.slots[earlier[0]].models[earlier[1]].add(earlier[2], -1)
        use = Use(usage.tokens, usage.output, usage.cost)
        self._slot(start).models.setdefault(usage.model, Use()).add(use)
        if usage.id:
            self.requests[usage.id] = start, usage.model, use
            if len(self.requests) > _RECENT_KEPT:
                del self.requests[next(iter(self.requests))]

    def _slot(self, start: int) -> Slot:
        return self.slots.get(start) or self.slots.setdefault(start, Slot())


def counted_wait(start: float, end: float, *, is_mid_turn: bool) -> list[Span]:
    """A long wait between turns is a break. One that holds up a turn counts up to the limit."""
    is_break = end - start > LONGEST_WAIT and not is_mid_turn
    return [] if is_break or end <= start else [(start, min(end, start + LONGEST_WAIT))]


def united(spans: Iterable[Span]) -> list[Span]:
    """In order, and with no overlap."""
    whole: list[Span] = []
    for start, end in sorted(spans):
        if whole and start <= whole[-1][1]:
            whole[-1] = whole[-1][0], max(end, whole[-1][1])
        else:
            whole.append((start, end))
    return whole


def without(spans: list[Span], holes: list[Span]) -> list[Span]:
    """Both lists are united."""
    left, at = [], 0
    for start, end in spans:
        while at < len(holes) and holes[at][0] < end:
            if holes[at][0] > start:
                left.append((start, holes[at][0]))
            start = max(start, holes[at][1])
            if start > end:
                break
            at += 1
        if start < end:
            left.append((start, end))
    return left


def _slot_start(time: float | None) -> int:
    return int(time or 0) // _SLOT_SECONDS * _SLOT_SECONDS
