"""Finds a session's failures, what fixed them, and the errors that passing runs print too."""

from msgspec import Struct, field
from msgspec.structs import replace

from cockpit.analysis.actions import Action, Actions
from cockpit.analysis.cause import announced_cause, stated_cause
from cockpit.analysis.clock import Clock, Cost
from cockpit.analysis.remedies import Remedy, call_line, changed_call, name_at_fault, remedy_in
from cockpit.analysis.shell.commands import Run
from cockpit.analysis.shell.hidden_exit import may_show_failure, shows_success, was_not_taken
from cockpit.analysis.shell.outputs import (
    error_lines,
    error_of,
    message_lines,
    telling_lines,
    untagged,
    window,
)
from cockpit.analysis.shell.programs import LOOKS
from cockpit.analysis.shell.splitting import is_simple
from cockpit.analysis.signature import bound_signature, line_signature
from cockpit.analysis.steps import Step, clipped
from cockpit.model import Call, Event, Reply, Result
from cockpit.text.reference import without_references
from cockpit.text.words import STOP_WORDS, identifier_parts, stem

_FILE_TOOLS = ("read", "edit", "search", "todo", "ask")  # each failure has a cause of its own
_GIT_LOOKS = ("git status", "git diff", "git log", "git show")
_FAILURES_KEPT = 5
_HARMLESS_KEPT = 40
_LINES_TRIED = 12
_KEYS_KEPT = 4
_RETRIED_WITHIN = 6  # calls
_FIXED_WITHIN = 50
_MOST_STEPS = 20  # after more than these, nobody can tell which of them was the fix
_LONGEST_CALL = 4000
_LONGEST_RULE = 500  # a hook that says more gives advice, and lets the next try pass
_REPLY_KEPT = 600


class _Finding(Struct, frozen=True, omit_defaults=True, tag=str.lower):
    """The archive stores these by tag and field name, under their signature."""

    signature: str
    position: int  # of the call that printed it
    time: float | None  # when it became known


class Harmless(_Finding, frozen=True):
    """A run printed this error and passed, so it is the cause of no failure."""


class Failure(_Finding, frozen=True):
    """A failed call has one for each of its errors, the most telling first."""

    error: str  # one line, as it was printed
    name: str  # of the tool, or of the program and its subcommand
    command: str
    call: str
    spent: Cost  # by the session so far


class Recovery(_Finding, frozen=True):
    """What failed with this error has passed, whether or not a fix can be told."""

    spent: Cost


class Fix(_Finding, frozen=True):
    error: str
    name: str
    command: str  # the one that failed
    steps: tuple[Step, ...]
    remedy: Remedy
    cause: str = ""  # in the agent's words
    helped: bool = True  # else the same error came again after it
    was_denied: bool = False  # by a hook, which then took the file with another text

    @property
    def identity(self) -> str:
        """The same for two uses of one remedy. Edits are the same if they add the same lines."""
        if self.remedy.kind not in ("edit", "many") or self.was_denied:
            return self.remedy.identity
        added = [line[1:].strip() for step in self.steps for line in step.diff if line[0] == "+"]
        return "\n".join([*(step.subject for step in self.steps if step.verb == "ran"), *added])


Finding = Harmless | Failure | Recovery | Fix


class _Open(Struct, gc=False):
    """A failure that may yet be fixed."""

    position: int
    seen: int  # the position of its result, before which no call can answer it
    call: Call
    run: Run
    errors: dict[str, str]  # by signature
    output: str
    calls_since: int = 0
    steps: list[Step] = []
    replies: list[str] = []  # before the first step
    gave_way: list[Fix] = []  # to another error; they count once the run passes


class FixFinder(Struct, omit_defaults=True):
    """Takes a transcript's redacted events in order. It can be saved between any two."""

    actions: Actions = field(default_factory=Actions)
    open: list[_Open] = []
    harmless: list[str] = []
    clock: Clock = field(default_factory=Clock)

    def add(self, position: int, event: Event) -> list[Finding]:
        """The cheap way to `add_judged`, for all history: it judges only what can matter."""
        if type(event) is Result:
            begun = self.actions.open.get(event.call)
            if begun and not self.open and event.outcome == "ok" and _is_dull(begun[1], event):
                del self.actions.open[event.call]
        return self.add_judged(position, event, self.actions.add(position, event))

    def add_judged(self, position: int, event: Event, action: Action | None) -> list[Finding]:
        self.clock.add(event, None)
        self.clock.calls += type(event) is Result
        if not action:
            for failure in self.open:
                if not failure.steps and isinstance(event, Reply):
                    failure.replies = [*failure.replies[-2:], event.text[:_REPLY_KEPT]]
            return []
        errors = self._unheard_of(errors_of(action))
        found = self._add_harmless(action, event.time)
        for failure in list(self.open):
            if action.position > failure.seen:
                found += self._follow(failure, action, errors, event.time)
        if errors or (action.verdict == "failed" and action.command and not _only_looks(action)):
            found += self._add_failure(position, action, errors, event.time)
        return found

    def _unheard_of(self, errors: dict[str, str]) -> dict[str, str]:
        kept = [(key, line) for key, line in errors.items() if key not in self.harmless]
        return dict(kept if len(kept) <= _KEYS_KEPT else [*kept[:2], *kept[2 - _KEYS_KEPT :]])

    def _add_harmless(self, action: Action, time: float | None) -> list[Finding]:
        command, output = action.command, action.output
        if not command or action.verdict != "passed" or command.main.purpose in ("look", "probe"):
            return []
        keys = dict.fromkeys(map(line_signature, error_lines(output)[:_LINES_TRIED]))
        fresh = [key for key in keys if key and key not in self.harmless]
        if not fresh or was_not_taken(output):
            return []
        is_alone = sum(run.purpose != "look" for run in command.runs) == 1
        if command.hides_exit and not (is_alone and shows_success(output)):
            return []
        self.harmless = [*self.harmless, *fresh][-_HARMLESS_KEPT:]
        return [Harmless(key, action.position, time) for key in fresh]

    def _add_failure(
        self, seen: int, action: Action, errors: dict[str, str], time: float | None
    ) -> list[Finding]:
        call, run = _trimmed(action.call), action.run
        failure = _Open(action.position, seen, call, run, errors, window(action.output))
        for earlier in list(self.open):
            # Output that was cut short may be of the same error.
            is_replaced = earlier.run.is_same(run) and (errors or telling_lines(action.output))
            is_another_guess = was_not_taken(earlier.output) and not errors.keys() & earlier.errors
            if is_replaced and not is_another_guess:
                failure.gave_way = [*failure.gave_way, *earlier.gave_way][-_MOST_STEPS:]
                self.open.remove(earlier)
        if errors or failure.gave_way:
            self.open = [*self.open, failure][-_FAILURES_KEPT:]
        about = clipped(call_line(call)), call.id, self.clock.spent
        return [
            Failure(key, action.position, time, line, name_at_fault(call, line), *about)
            for key, line in errors.items()
        ]

    def _follow(
        self, failure: _Open, action: Action, errors: dict[str, str], time: float | None
    ) -> list[Finding]:
        """What a later call shows about an open failure."""
        failure.calls_since += 1
        change = _change(failure, action)
        went_well = action.verdict != "failed" and action.outcome in ("ok", "unknown")
        if action.verdict == "failed" and (change or action.run.is_same(failure.run)):
            fixes = _fixes(failure, action, change, time)
            again = [replace(fix, helped=False) for fix in fixes if fix.signature in errors]
            if not again and change and was_not_taken(failure.output):
                if not was_not_taken(action.output):
                    self.open.remove(failure)
                    return list(fixes)
            elif not again and telling_lines(action.output):
                failure.gave_way = [*failure.gave_way, *fixes][-_MOST_STEPS:]
            return [fix for fix in again if fix.remedy.kind not in ("many", "reworded")]
        is_settled = not _only_looks(action) and action.settles(failure.run, failure.output)
        if failure.run.purpose == "check" and not was_not_taken(failure.output):
            went_well = action.verdict == "passed"  # a filter may hide that it still fails
        if (change and went_well) or is_settled:
            self.open.remove(failure)
            earlier = [replace(fix, time=time) for fix in failure.gave_way]
            fixes = [*earlier, *_fixes(failure, action, change, time)]
            latest = {fix.signature: fix for fix in fixes if fix.signature not in self.harmless}
            ends = [Recovery(x, action.position, time, self.clock.spent) for x in failure.errors]
            return [*latest.values(), *ends]
        failure.steps += action.steps
        patience = _RETRIED_WITHIN if failure.run.purpose == "look" else _FIXED_WITHIN
        if len(failure.steps) > _MOST_STEPS or failure.calls_since >= patience:
            self.open.remove(failure)
        return []


def errors_of(action: Action) -> dict[str, str]:
    """A failed call's error lines by signature, the most telling first."""
    call = action.call
    is_denied_edit = action.outcome == "denied" and call.kind == "edit"
    is_rule = is_denied_edit and len(action.output) < _LONGEST_RULE
    if not is_rule and (action.verdict != "failed" or call.kind in _FILE_TOOLS):
        return {}
    output = without_references(action.output)
    lines = telling_lines(output, 200) if action.command else _opening(output)
    if len(lines) > _LINES_TRIED:
        lines = [*lines[: _LINES_TRIED // 2], *lines[-_LINES_TRIED // 2 :]]
    errors: dict[str, str] = {}
    for line in lines:
        errors.setdefault(line_signature(line), line)
    errors.pop("", None)
    if errors or _only_looks(action):
        return errors
    line = lines[0] if lines else error_of(output)
    return {bound_signature(name_at_fault(call, line), line): line} if line else {}


def _opening(output: str) -> list[str]:
    """A tool's own message starts with its point, or announces it with a colon."""
    first, *rest = message_lines(untagged(output[:600])) or [""]
    if first.endswith(("[", "{")):
        return telling_lines(output)[:1]
    return [" ".join([first, *rest[: first.endswith(":")]])[:400]] if first else []


def _change(failure: _Open, action: Action) -> Remedy | None:
    if not failure.errors or failure.calls_since > _RETRIED_WITHIN:
        return None
    if failure.call.kind == "edit":  # a hook refused it, and then took another text
        is_rewritten = (
            action.call.paths == failure.call.paths
            and _trimmed(action.call).detail != failure.call.detail
        )
        return Remedy("edit") if is_rewritten else None
    change = changed_call(failure.call, next(iter(failure.errors.values())), action.call)
    if change and change.kind == "reworded" and (failure.steps or failure.run.purpose == "check"):
        return None  # it may well be of other tests, or follow the real fix
    # A mere summary, such as "2 failed", has too many causes for any other remedy.
    is_told = change and (
        change.kind == "sandbox" or not action.command or telling_lines(failure.output)
    )
    return change if is_told else None


def _fixes(failure: _Open, action: Action, change: Remedy | None, time: float | None) -> list[Fix]:
    """One for each of its errors, from all that was done up to this later try."""
    line = clipped(call_line(failure.call))
    is_explained = change and (change.old or not action.command or was_not_taken(failure.output))
    if change and (is_explained or not failure.steps):
        steps: tuple[Step, ...] = (Step(action.position, "ran", clipped(call_line(action.call))),)
        remedy = change
    elif failure.call.kind == "shell" and failure.run.purpose != "look":
        steps = action.fix_after(failure.steps, line)
        is_changed = steps and steps[-1].position == action.position
        remedy = Remedy("many") if is_changed else remedy_in(steps)
    else:
        return []
    cause, was_denied = _cause(failure, remedy), failure.call.kind == "edit"
    fixes = []
    for key, error in failure.errors.items() if steps else ():
        is_named = remedy is change and remedy.kind != "reworded"
        if is_named or key == line_signature(error):  # a generic error has many causes
            about = key, failure.position, time, error, name_at_fault(failure.call, error), line
            fixes.append(Fix(*about, steps, remedy, cause, was_denied=was_denied))
        if remedy.kind == "edit":  # it is not known to be about the further errors
            remedy = Remedy("many")
    return fixes


def _cause(failure: _Open, remedy: Remedy) -> str:
    """The cause that the agent announced, or else its remark that has most to do with it."""
    replies = failure.replies[::-1]
    about = _terms(" ".join([remedy.new, *failure.errors.values()]))
    remarks = (cause for cause in map(stated_cause, replies) if about & _terms(cause))
    fitting = max(remarks, key=lambda cause: len(about & _terms(cause)), default="")
    return next(filter(None, map(announced_cause, replies)), fitting)


def _terms(text: str) -> set[str]:
    return {stem(word) for word in identifier_parts(text) if word not in STOP_WORDS}


def _trimmed(call: Call) -> Call:
    """Small enough to keep. An edit's text gives way to its size, which tells two apart."""
    size = sum(len(edit.new) for edit in call.edits)
    detail = str(size) if call.kind == "edit" else call.detail[:_LONGEST_CALL]
    return replace(call, subject=call.subject[:_LONGEST_CALL], detail=detail, edits=(), todos=())


def _only_looks(action: Action) -> bool:
    return action.command is not None and action.command.main.purpose == "look"


def _is_dull(call: Call, result: Result) -> bool:
    """Whether its success is plain without parsing it, and bears on nothing later."""
    line = call.subject
    if call.kind != "shell":
        return True
    if any(words in line for words in ("stash", "bisect", "curl", "http")):
        return False
    is_look = line.partition(" ")[0] in LOOKS or line.startswith(_GIT_LOOKS)
    return (is_look and is_simple(line)) or not may_show_failure(result.text)
