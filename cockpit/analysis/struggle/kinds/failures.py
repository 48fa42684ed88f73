"""failure_loop: one command or one error keeps failing, or several calls in a row fail."""

import re

from cockpit.analysis.actions import Action
from cockpit.analysis.cause import announced_cause, stated_cause
from cockpit.analysis.shell.commands import Run
from cockpit.analysis.shell.outputs import blaming_lines, error_of
from cockpit.analysis.signature import gist, signatures
from cockpit.analysis.struggle.episodes import Evidence
from cockpit.analysis.struggle.polling import is_polling
from cockpit.analysis.struggle.watcher import Case, ThreadState, Watcher, reaches

_RUNS_KEPT = _ERRORS_KEPT = 6
_STREAK_OVER_AFTER = 10  # calls; then it is no longer open, as none of it may be run again
# Failures, and the seconds of work over which that many are more than ordinary trial and error.
_LONG = ((5, 120), (4, 180), (3, 480))


class Failing(Case):
    """One that has not passed since."""

    runs: list[Run] = []
    identity: str = ""  # of its last error
    blame: str = ""  # the lines of its output that may name a test or a file
    unchanged: int = 0  # attempts in a row that ended in the last error
    is_long: bool = False
    is_streak: bool = False
    in_work: bool = False  # a program failed, and not just a look or an edit
    replies: int = 0  # since its last sign


class Failures(Watcher[Failing]):
    kind = "failure_loop"
    label = "failed"
    role = "symptom"
    streak: list[int] = []  # the positions of the calls that just failed in a row

    def on_action(self, action: Action, state: ThreadState) -> None:
        if action.verdict == "failed" or (action.outcome == "denied" and action.command):
            self._add_failure(action, state)
        else:
            self._add_other(action, state)
        failing = [case for case in self.cases if case.in_work and not case.set_aside]
        failing.sort(key=lambda case: -case.position)
        state.failing = [Evidence(case.position, case.error) for case in failing]

    def on_reply(self, position: int, text: str, state: ThreadState) -> None:
        for case in self.cases:
            if case.in_work and not case.set_aside:
                is_reaction = not case.replies and state.calls_since(case) <= 3
                found = stated_cause(text) if is_reaction else announced_cause(text)
                case.cause, case.replies = found or case.cause, case.replies + 1

    def is_major(self, case: Failing, state: ThreadState, *, is_open: bool) -> bool:
        """Getting nowhere is worth a word while it lasts. Afterwards only what was long is."""
        is_unmoved = is_open and case.unchanged > max(2, state.settings.failure_loop)
        return case.in_work and (case.is_long or is_unmoved)

    def _add_other(self, action: Action, state: ThreadState) -> None:
        if action.call.kind != "todo":
            self.streak = []
        for case in [case for case in self.cases if _settles(action, case)]:
            fix = action.fix_after(state.fix_since(case.position), case.command)
            self.resolve(case, state, action.position, fix)
            state.recovered = action.position if case.in_work else state.recovered
        for case in self.cases:
            is_over = case.is_streak and state.calls_since(case) > _STREAK_OVER_AFTER
            case.set_aside = is_over or state.has_moved_on(case)

    def _add_failure(self, action: Action, state: ThreadState) -> None:
        settings, error = state.settings, error_of(action.output)
        line, run = error.partition("\n")[0], action.run
        identity = _identity(line, action)
        for old in [case for case in self.cases if state.has_moved_on(case) and case.count == 1]:
            self.drop(old, state)
        same_run = [case for case in self.cases if any(map(run.is_same, case.runs))]
        same_error = [case for case in self.cases if identity and case.identity == identity]
        known = next(iter(same_run + same_error), None)
        is_untouched = known and not state.steps_after(known.position)
        if is_untouched and is_polling(action, after_a_wait=state.waited):
            return
        case = known or self.start(Failing(), state)
        if not (is_untouched and same_run and action.line != case.command):  # a second look at it
            is_same = identity == case.identity if identity else error == case.error
            case.unchanged = case.unchanged * (is_same and bool(same_run)) + 1
        case.cause *= error == case.error
        case.command, case.error, case.identity = action.line, error, identity
        case.is_streak &= not same_run
        case.in_work |= run.purpose != "look"
        case.blame, case.replies = "\n".join(blaming_lines(action.output)), 0
        case.runs = [*(r for r in case.runs if r != run), run][-_RUNS_KEPT:]
        if action.command and (len(case.errors) < _ERRORS_KEPT or line in case.errors):
            case.errors[line] = case.errors.get(line, 0) + 1
        state.note(case, action.position, f"{action.label} → {gist(line) or 'failed'}")
        case.is_long |= any(case.count >= n and case.cost.seconds >= t for n, t in _LONG)
        case.reported |= reaches(case.count, settings.failure_loop)

        self.streak = [*self.streak, action.position][-max(1, settings.failures_in_a_row) :]
        if settings.failure_loop and reaches(len(self.streak), settings.failures_in_a_row):
            self._join_streak(case)
        label = re.sub(r" (?:2>&1|\|(?!\|)).*", "", action.label)
        if case.is_streak:
            case.subject = f"in a row, last {label}"
        else:
            is_known_by_error = 2 * case.errors.get(line, case.count) > case.count and signatures(
                line
            )
            case.subject = gist(line) if is_known_by_error else label
        if case.reported:
            state.note_attempts(case)

    def _join_streak(self, last: Failing) -> None:
        """Make one episode of the cases in the streak, unless they are a loop already."""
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


def _settles(action: Action, case: Failing) -> bool:
    if action.verdict != "passed":
        return False
    # A look that works again does not show that the program does.
    runs = [run for run in case.runs if run.purpose != "look" or not case.in_work]
    if case.is_streak and not case.set_aside and action.run.purpose in ("check", "probe"):
        return any(action.run.is_same_program(run) or run.purpose == "run" for run in runs)
    return any(action.settles(run, case.blame) for run in runs)


def _identity(line: str, action: Action) -> str:
    """What makes two failures the same error. A generic one must be a program's, to the letter."""
    if action.outcome == "invalid" or action.call.paths:
        return ""
    is_worth_comparing = action.run.purpose != "look" and len(line.split()) >= 4
    return next(iter(signatures(line)), line if is_worth_comparing else "")
