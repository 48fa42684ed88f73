"""still_broken: it is said again not to work, after the agent had a fix or a cause for it."""

from msgspec import Struct

from cockpit.analysis.actions import Action
from cockpit.analysis.cause import announced_cause
from cockpit.analysis.clock import Cost
from cockpit.analysis.signature import gist
from cockpit.analysis.struggle import phrases, speech
from cockpit.analysis.struggle.episodes import Round
from cockpit.analysis.struggle.watcher import Case, ThreadState, Watcher, reaches
from cockpit.text.words import stems

_PROMPTS_APART = 4
_CALLS_APART = 35  # between the agent's own remarks on one problem
_CAUSES_KEPT = 3
_BREAK = 2 * 3600
_LONG = 180  # seconds
_TELLING = 4  # words, in a sentence that says more than "it is still broken"


class _Report(Struct, frozen=True):
    position: int
    text: str
    error: str
    clock: Cost


class Broken(Case):
    complaints: int = 0  # by the person
    pressure: int = 0  # the same, with "still" counted twice
    faults: int = 0  # those that told of a fault, and not just of a disagreement
    setbacks: int = 0  # the times that the agent itself said "still"
    causes: int = 0  # the times that the agent said what it was
    in_hand: bool = False  # the turn that answers its last sign goes on
    round_began: int = 0  # the position at which it was last said not to work

    def begin_round(self, position: int, *, is_again: bool) -> None:
        """Another fault leaves the last round standing, but "still" disproves it."""
        self.round_began, self.cause = position, ""
        self.standing = None if is_again else self.standing


class StillBroken(Watcher[Broken]):
    kind = "still_broken"
    label = "still broken"
    role = "symptom"
    # This turn's prompt and the one before, if they told of a fault.
    reports: tuple[_Report | None, _Report | None] = (None, None)
    causes: list[int] = []  # how many calls had ended each time that the agent lately named one

    def on_prompt(self, state: ThreadState) -> None:
        turn = state.turn
        self.on_turn_end(state)
        report = _Report(turn.position, turn.text[:400], turn.error, state.clock.spent)
        self.reports = self.reports[1], report if turn.tells_of_a_fault else None
        for case in list(self.cases):
            case.set_aside = True
            if not turn.tells_of_a_fault and not turn.pushes_back and speech.is_pleased(turn.said):
                self.resolve(case, state, turn.position, state.fix_since(case.position))
            elif state.prompts_since(case) > _PROMPTS_APART or (
                (state.clock.time or 0) - (case.last_time or 0) > _BREAK
                and "again" not in turn.signs
            ):
                self.drop(case, state)

    def on_pushback(self, state: ThreadState) -> None:
        turn, is_again = state.turn, "again" in state.turn.signs
        if not self.cases and not turn.tells_of_a_fault:
            return
        case = self.cases[0] if self.cases else self.start(Broken(), state)
        before, this = self.reports
        if not case.count and (first := (is_again and before) or this):
            case.cost = state.clock.spent - first.clock
            if first is before:  # it is what "still" refers to
                _describe(case, first.text, first.error, is_again=False)
                self._note(case, first.position, first.text, state)
        case.complaints += 1
        case.pressure += 1 + is_again
        if turn.tells_of_a_fault:
            case.faults += 1
            case.begin_round(turn.position, is_again=is_again)
            _describe(case, turn.text, turn.error, is_again=is_again)
        self._note(case, turn.position, turn.text or "(a picture)", state)

    def on_reply(self, position: int, text: str, state: ThreadState) -> None:
        for old in list(self.cases):
            if state.calls_since(old) > _CALLS_APART and not old.complaints:
                self.drop(old, state)
        calls, start = state.clock.calls, text[:300].lower().replace("’", "'")
        only_echoes = state.turn.pushes_back and state.turn.replies == 1
        if phrases.SETBACK.found_in(start) and not only_echoes:
            earlier = sum(calls - at <= _CALLS_APART for at in self.causes)
            case = self.cases[0] if self.cases else self.start(Broken(causes=earlier), state)
            case.setbacks += 1
            case.begin_round(position, is_again=True)
            said = (s for s in speech.sentences(text) if phrases.SETBACK.found_in(s.lower()))
            words = next(said, text)
            if not case.complaints:
                fresh = (x.text for x in state.failing if x.position == state.clock.last_call)
                case.error = next(fresh, case.error)
                case.subject = case.subject or words
            self._note(case, position, f"agent: {words}", state)
        cause = announced_cause(text)
        if not cause and not phrases.DIAGNOSING.found_in(start):
            return
        is_new = not self.causes or calls - self.causes[-1] > 1 or state.turn.replies == 1
        self.causes = [*self.causes, calls][-_CAUSES_KEPT:] if is_new else self.causes
        for case in self.cases:
            if case.in_hand or state.calls_since(case) <= _CALLS_APART:
                case.causes += is_new
                if cause and case.round_began >= state.turn.position:  # not of another request
                    case.cause = cause
                state.charge(case, position)
                if cause:  # the problem is still in hand, whatever the person asked meanwhile
                    case.prompt, case.in_hand, case.set_aside = state.clock.prompts, True, False
                self._judge(case, state)

    def on_action(self, action: Action, state: ThreadState) -> None:
        """Green checks settle only what the agent saw itself: the person may see more."""
        for case in list(self.cases) if state.recovered == action.position else ():
            if not case.complaints and case.reported:
                self.resolve(case, state, action.position, state.fix_since(case.position))

    def on_turn_end(self, state: ThreadState) -> None:
        for case in self.cases:
            if case.in_hand and case.complaints:
                state.charge(case, case.position)
            if case.in_hand or not any(step.position > case.position for step in case.attempts):
                state.note_attempts(case)
            edits = tuple(x for x in state.steps_after(case.round_began) if x.verb == "edited")
            if edits and case.cause not in ("", case.standing and case.standing.cause):
                case.standing = Round(case.subject, case.error, case.cause, edits)
            case.in_hand, case.set_aside = False, case.set_aside or not case.complaints

    def is_major(self, case: Broken, state: ThreadState, *, is_open: bool) -> bool:
        said = case.pressure + case.setbacks
        has_circled = case.causes >= (1 if case.complaints > 1 else 2 if said > 1 else 4) or (
            case.faults > 1 and any(step.verb == "edited" for step in case.attempts)
        )
        # Between two complaints, the time that the person spends on trying it counts too.
        lasted = (case.last_time or 0) - (case.time or 0) if case.complaints > 1 else 0
        is_long = max(case.cost.seconds, lasted) >= _LONG
        return case.pressure >= 3 or (has_circled and is_long and (said > 1 or case.setbacks > 0))

    def shown(self, case: Broken) -> str:
        return gist(case.error.partition("\n")[0]) or case.subject or case.evidence[0].text

    def _note(self, case: Broken, position: int, text: str, state: ThreadState) -> None:
        state.note(case, position, text)
        state.note_attempts(case)
        case.attempts = [step for step in case.attempts if step.position < position]
        case.in_hand = True
        self._judge(case, state)

    def _judge(self, case: Broken, state: ThreadState) -> None:
        if self.is_major(case, state, is_open=True):
            case.count = max(case.count, 2)  # "still" means that it was broken before
        elif case.pressure == case.complaints:
            return
        case.reported |= reaches(case.count, state.settings.still_broken)


def _describe(case: Broken, text: str, error: str, *, is_again: bool) -> None:
    """The latest complaint says what is wrong, unless it says less than an earlier one."""
    symptom = speech.symptom_in(text)
    is_news = len(stems(symptom)) >= _TELLING and not (is_again and case.error)
    if error or is_news or not (case.subject or case.error):
        case.subject, case.error = symptom or text.partition("\n")[0], error
