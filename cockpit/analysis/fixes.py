"""Finds each failure that a session resolved, and the steps that resolved it."""

from msgspec import Struct, field

from cockpit.analysis.actions import Action, Actions
from cockpit.analysis.shell.commands import Run, parse_command
from cockpit.analysis.shell.outputs import telling_lines, window
from cockpit.analysis.shell.programs import LOOKS
from cockpit.analysis.shell.splitting import is_simple
from cockpit.analysis.signature import line_signature
from cockpit.analysis.steps import Step, steps_text
from cockpit.model import Call, Event, Prompt, Result

_GIT_LOOKS = ("git status", "git diff", "git log", "git show")
_FAILURES_KEPT = 5
_MOST_STEPS = 20  # after more than these, nobody can tell which of them was the fix
_MOST_STEPS_PAST_ANOTHER_ERROR = 5  # some of those were for the other one


class Fix(Struct, frozen=True, omit_defaults=True):
    """The archive stores these by field name."""

    signature: str
    position: int  # of the call that last failed
    time: float | None  # of the pass
    error: str  # one line, as it was printed
    command: str  # the one that failed
    steps: tuple[Step, ...]


class _Failure(Struct, gc=False):
    position: int
    run: Run
    command: str
    output: str


class FixFinder(Struct, omit_defaults=True):
    """Give it a transcript's cleaned events in order. It can be saved between any two.

    It sees all history, so it puts work off: output is searched for its error only after a pass.
    """

    actions: Actions = field(default_factory=Actions)
    failures: list[_Failure] = []
    steps: list[Step] = []  # since the oldest of the failures

    def add(self, position: int, event: Event) -> list[Fix]:
        if type(event) is Call:
            is_shell = event.kind == "shell" and not _only_looks(event.subject)
            if is_shell or (event.edits and self.failures):
                self.actions.begin(position, event)
        elif type(event) is Result and (begun := self.actions.open.get(event.call)):
            if event.outcome == "ok" and not self.failures and _is_plain(begun[1].subject):
                del self.actions.open[event.call]
            elif action := self.actions.end(event):
                return self._add_action(action, event.time)
        elif type(event) is Prompt:
            self.actions.stashed = False
        return []

    def _add_action(self, action: Action, time: float | None) -> list[Fix]:
        if action.command and action.command.main.purpose == "look":
            return []
        fixes = self._settle(action, time) if self.failures and action.command else []
        if self.failures and (steps := action.steps):
            self.steps += steps
            if len(self.steps) > _MOST_STEPS:
                too_old = self.steps[-_MOST_STEPS - 1].position
                self._keep([failure for failure in self.failures if failure.position >= too_old])
        if action.verdict == "failed" and action.command and action.outcome != "invalid":
            failure = _Failure(action.position, action.run, action.line, window(action.output))
            self._keep([*self.failures, failure][-_FAILURES_KEPT:])
        return fixes

    def _settle(self, action: Action, time: float | None) -> list[Fix]:
        settled = [f for f in self.failures if action.settles(f.run, f.output)]
        if not settled:
            return []
        fixes, seen = [], set[str]()
        later: _Failure | None = None
        for failure in reversed(settled):  # for each error, its last failure
            error = next(iter(telling_lines(failure.output)), "")
            signature = line_signature(error)
            between = [step for step in self.steps if step.position > failure.position]
            steps = action.fix_after(between, failure.command)
            if later and steps and steps[-1].position == action.position:
                steps = (*steps[:-1], _way_past(failure, later, action.line) or steps[-1])
            later = failure
            is_clear = not seen or len(steps) <= _MOST_STEPS_PAST_ANOTHER_ERROR
            if signature and steps and is_clear and signature not in seen:
                fixes.append(Fix(signature, failure.position, time, error, failure.command, steps))
            seen.add(signature)
        self._keep([failure for failure in self.failures if failure not in settled])
        return fixes

    def _keep(self, failures: list[_Failure]) -> None:
        self.failures = failures
        oldest = failures[0].position if failures else float("inf")
        if self.steps and self.steps[0].position <= oldest:
            self.steps = [step for step in self.steps if step.position > oldest]


def _way_past(failure: _Failure, later: _Failure, passed: str) -> Step | None:
    """The option that got as far as another error. What the pass added to it was for that one."""
    first, second, last = (parse_command(x).words for x in (failure.command, later.command, passed))
    return Step(later.position, "ran", later.command) if first < second < last else None


def _only_looks(line: str) -> bool:
    """Known without parsing it, as most commands are of this sort."""
    is_look = line.partition(" ")[0] in LOOKS or line.startswith(_GIT_LOOKS)
    return is_look and is_simple(line)


def _is_plain(line: str) -> bool:
    """Its success can be taken at its word, and bears on nothing later."""
    return is_simple(line) and not any(name in line for name in ("git stash", "git bisect", "psql"))


def fix_text(fix: Fix) -> str:
    """For a person or a model to read. The caller says when and where it was."""
    return f"Error: {fix.error}\nFrom: {fix.command}\nIt passed after:\n{steps_text(fix.steps)}"
