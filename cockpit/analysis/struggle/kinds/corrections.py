"""user_correction: the person corrects or interrupts the agent more than once."""

from cockpit.analysis.struggle import speech
from cockpit.analysis.struggle.episodes import Evidence
from cockpit.analysis.struggle.watcher import Case, ThreadState, Watcher, reaches
from cockpit.text.display import one_line

_INTERRUPTED = "interrupted"
_PROMPTS_APART = 4


class Corrected(Case):
    in_a_row: int = 0  # corrections in words, each soon after the last
    worded_at: int = -_PROMPTS_APART  # how many prompts there had been at the last of them
    is_insistent: bool = False


class Corrections(Watcher[Corrected]):
    kind = "user_correction"
    label = "corrected"
    role = "person"
    # An interruption and the words that follow it are one correction.
    interrupted: bool = False
    explained_at: int | None = None

    def on_interrupt(self, position: int, state: ThreadState) -> None:
        if state.turn.has_acted and not (state.turn.refused or state.subagent or self.interrupted):
            self._note(position, _INTERRUPTED, state)
            self.interrupted = True

    def on_prompt(self, state: ThreadState) -> None:
        turn = state.turn
        for case in list(self.cases):
            if state.prompts_since(case) > state.settings.correction_prompts_apart:
                self.drop(case, state)
        if self.interrupted and self.cases:
            case, self.explained_at = self.cases[-1], turn.position
            case.subject = one_line(turn.text)
            case.evidence[-1] = Evidence(case.position, f"{_INTERRUPTED}: {case.subject}")
        elif self.cases and not turn.pushes_back and speech.is_pleased(turn.said):
            for case in self.reported:
                self.resolve(case, state, turn.position, state.fix_since(case.position))
        self.interrupted = False

    def on_pushback(self, state: ThreadState) -> None:
        turn = state.turn
        is_soon = self.cases and state.clock.prompts - self.cases[-1].worded_at <= _PROMPTS_APART
        if turn.tells_of_a_fault and "corrects" not in turn.signs and not is_soon:
            return
        if self.explained_at != turn.position or not self.cases:
            self._note(turn.position, turn.text, state)
        case = self.cases[-1]
        case.in_a_row = case.in_a_row * bool(is_soon) + 1
        case.worded_at = state.clock.prompts
        least = max(2, state.settings.user_correction)
        case.is_insistent |= case.in_a_row >= least and case.count > least

    def is_major(self, case: Corrected, state: ThreadState, *, is_open: bool) -> bool:
        return case.is_insistent

    def _note(self, position: int, text: str, state: ThreadState) -> None:
        case = self.cases[-1] if self.cases else self.start(Corrected(), state)
        case.subject = one_line(text)
        state.note(case, position, text)
        case.reported |= reaches(case.count, state.settings.user_correction)
        if case.reported:
            state.note_attempts(case)
