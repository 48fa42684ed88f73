"""user_correction: the person corrects or interrupts the agent more than once."""

from cockpit.analysis.struggle.cases import DetectorState, PendingEpisode, Watcher, reaches
from cockpit.analysis.struggle.episodes import Evidence
from cockpit.settings import StruggleSettings
from cockpit.text.display import one_line

_INTERRUPTED = "interrupted"


class CorrectionCase(PendingEpisode):
    prompt: int = 0  # how many prompts there had been at its last sign


class Corrections(Watcher[CorrectionCase]):
    kind = "user_correction"
    # An interruption and the words that follow it are one correction.
    unexplained: bool = False

    def interrupted(self, position: int, book: DetectorState, settings: StruggleSettings) -> None:
        if not self.unexplained:
            self._note(position, _INTERRUPTED, book, settings)
        self.unexplained = True

    def corrected(
        self, position: int, text: str, book: DetectorState, settings: StruggleSettings
    ) -> None:
        if not self._explain(text):
            self._note(position, text, book, settings)

    def prompted(self, position: int, text: str, book: DetectorState, *, is_pleased: bool) -> None:
        """A prompt that corrects nothing."""
        if self._explain(text) or not is_pleased:
            return
        for case in [case for case in self.cases if case.reported]:
            self.resolve(case, book, position, book.fix_since(case.position))

    def forget(self, book: DetectorState, settings: StruggleSettings) -> None:
        for case in list(self.cases):
            if book.clock.prompts - case.prompt > settings.correction_prompts_apart:
                self.drop(case, book)

    def _note(
        self, position: int, text: str, book: DetectorState, settings: StruggleSettings
    ) -> None:
        case = self.cases[-1] if self.cases else self.start(CorrectionCase(), book)
        case.subject, case.prompt = one_line(text), book.clock.prompts
        book.note(case, position, text)
        case.reported |= reaches(case.count, settings.user_correction)
        if case.reported:
            book.note_attempts(case)

    def _explain(self, text: str) -> bool:
        explains, self.unexplained = self.unexplained and bool(self.cases), False
        if explains:
            case = self.cases[-1]
            case.subject = one_line(text)
            case.evidence[-1] = Evidence(case.position, f"{_INTERRUPTED}: {case.subject}")
        return explains
