"""failure_loop: one command or one error keeps failing, or several calls in a row fail."""

from cockpit.analysis.actions import Action
from cockpit.analysis.shell.commands import Run
from cockpit.analysis.shell.outputs import blaming_lines, error_of
from cockpit.analysis.signature import gist, signatures
from cockpit.analysis.struggle.cases import DetectorState, PendingEpisode, Watcher, reaches
from cockpit.analysis.struggle.polling import is_polling
from cockpit.settings import StruggleSettings

_RUNS_KEPT = 6
_STREAK_OVER_AFTER = 10  # calls; then it is no longer open, as none of it may be run again


class Trouble(PendingEpisode):
    """A failure that has not passed since."""

    runs: list[Run] = []
    identity: str = ""  # of its last error
    blame: str = ""  # the lines of its output that may name a test or a file
    one_error: bool = True
    is_streak: bool = False
    in_work: bool = False  # a program failed, and not just a look or an edit


class Failures(Watcher[Trouble]):
    kind = "failure_loop"
    streak: list[int] = []  # the positions of the calls that just failed in a row

    def add(self, action: Action, book: DetectorState, settings: StruggleSettings) -> list[Trouble]:
        """Returns the troubles that the action settled."""
        if action.verdict == "failed":
            self._add_failure(action, book, settings)
            return []
        if action.call.kind != "todo":
            self.streak = []
        settled = [trouble for trouble in self.cases if _settles(action, trouble)]
        for trouble in settled:
            fix = action.fix_after(book.fix_since(trouble.position), trouble.command)
            self.resolve(trouble, book, action.position, fix)
        for trouble in self.cases:
            trouble.set_aside = trouble.is_streak and book.calls_since(trouble) > _STREAK_OVER_AFTER
        return settled

    def _add_failure(self, action: Action, book: DetectorState, settings: StruggleSettings) -> None:
        error = error_of(action.output)
        line, run = error.partition("\n")[0], action.run
        identity = _identity(line, action)
        same_run = [t for t in self.cases if any(map(run.is_same, t.runs))]
        same_error = [t for t in self.cases if identity and t.identity == identity]
        known = next(iter(same_run + same_error), None)
        is_unchanged = known and not book.steps_after(known.position)
        if is_unchanged and is_polling(action, after_a_wait=book.waited):
            return
        trouble = known or self.start(Trouble(identity=identity), book)
        trouble.command = action.line
        trouble.one_error &= trouble.identity == identity
        trouble.is_streak &= not same_run
        trouble.in_work |= run.purpose != "look"
        trouble.error, trouble.identity = error, identity
        trouble.blame = "\n".join(blaming_lines(action.output))
        trouble.runs = [*(r for r in trouble.runs if r != run), run][-_RUNS_KEPT:]
        is_known_by_error = trouble.one_error and signatures(line)
        trouble.subject = gist(line) if is_known_by_error else action.label
        book.note(trouble, action.position, f"{action.label} → {gist(line) or 'failed'}")
        trouble.reported |= reaches(trouble.count, settings.failure_loop)

        self.streak = [*self.streak, action.position][-max(1, settings.failures_in_a_row) :]
        if settings.failure_loop and reaches(len(self.streak), settings.failures_in_a_row):
            self._join_streak(trouble)
        if trouble.is_streak:
            trouble.subject = f"in a row, last {action.label}"
        if trouble.reported:
            book.note_attempts(trouble)

    def _join_streak(self, last: Trouble) -> None:
        """Make one episode of the troubles in the streak, unless they are a loop already."""
        others = [t for t in self.cases if t is not last and t.position in self.streak]
        if (
            last.reported
            or not others
            or any(other.reported and not other.is_streak for other in others)
        ):
            return
        for other in reversed(others):
            self.merge(other, last)
            last.runs = (other.runs + last.runs)[-_RUNS_KEPT:]
            last.in_work |= other.in_work
        last.reported = last.is_streak = True
        last.one_error = False


def _settles(action: Action, trouble: Trouble) -> bool:
    if action.verdict != "passed":
        return False
    # A look that works again does not show that the program does.
    runs = [run for run in trouble.runs if run.purpose != "look" or not trouble.in_work]
    if trouble.is_streak and not trouble.set_aside and action.run.purpose in ("check", "probe"):
        return any(action.run.is_same_program(run) or run.purpose == "run" for run in runs)
    return any(action.settles(run, trouble.blame) for run in runs)


def _identity(line: str, action: Action) -> str:
    """What makes two failures the same error. A generic one must be a program's, to the letter."""
    if action.outcome == "invalid" or action.call.paths:
        return ""
    is_worth_comparing = action.run.purpose != "look" and len(line.split()) >= 4
    return next(iter(signatures(line)), line if is_worth_comparing else "")
