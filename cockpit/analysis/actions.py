"""Pairs calls with their results, and judges how each one really went."""

import re
from typing import Literal

from msgspec import Struct

from cockpit.analysis.shell.commands import Command, Run, parse_command
from cockpit.analysis.shell.hidden_exit import (
    shows_failure,
    shows_server_error,
    shows_success,
    was_not_taken,
)
from cockpit.analysis.shell.outputs import last_line, window
from cockpit.analysis.shell.programs import LOOKS
from cockpit.analysis.steps import Step, clipped, edit_step
from cockpit.model import FAILURES, REFUSALS, Call, Edit, Event, Outcome, Prompt, Result
from cockpit.text.display import one_line

Verdict = Literal["passed", "failed", "neither"]

_OPEN_CALLS_KEPT = 32
_EDITS_KEPT = 12
_LONGEST_LABEL = 70
_PROSE = (".md", ".mdx", ".txt", ".rst")
_SPEAKER = r"(?m)^(?:/\S*/)?([\w()-]+): ?\S"
_COMPLAINERS = frozenset(("bash", "zsh", "sh", "(eval)", "fatal", "error", "Error", "ERROR"))


class Action(Struct, gc=False):
    """A call that has ended."""

    position: int  # of the call
    call: Call
    outcome: Outcome
    output: str
    verdict: Verdict
    command: Command | None  # for a shell call
    said: str = ""  # the person's own words in the result

    @property
    def run(self) -> Run:
        """What it tried. For a tool other than the shell: the tool, and the file's name."""
        if self.command:
            return self.command.main
        call = self.call
        name = call.kind if call.paths else call.name
        target = file_name(call.subject) if call.paths else call.subject or call.detail
        return Run(name, (target[:120],), purpose="look")

    @property
    def line(self) -> str:
        """The command, or the tool and its subject."""
        call = self.call
        return clipped(call.subject if self.command else f"{call.name} {call.subject}")

    @property
    def label(self) -> str:
        """The same in a few words."""
        if not self.command:
            return f"{self.call.name} {self.run.targets[0]}".strip()
        line, run = self.line, self.run
        if line.startswith("cd "):
            line = line.partition("&& ")[2] or line
        if len(line) <= _LONGEST_LABEL and "\n" not in line:
            return line
        targets = [target for target in run.targets if target in line]
        return one_line(" ".join([run.name, *targets]), _LONGEST_LABEL)

    @property
    def reason(self) -> str:
        """Why the person rejected it."""
        return self.said if self.outcome == "rejected" else ""

    def settles(self, failed: Run, output: str) -> bool:
        runs = self.command.runs if self.command else (self.run,)
        return self.verdict == "passed" and any(run.settles(failed, output) for run in runs)

    @property
    def edits(self) -> tuple[Edit, ...]:
        """Those that it made. In `sed -i ... && pytest`, the edit stands though the line failed."""
        if not self.command:
            return self.call.edits if self.verdict == "passed" else ()
        went_on = self.outcome == "failed" and len(self.command.runs) > 1
        return self.command.edits if went_on or self.outcome in ("ok", "unknown") else ()

    @property
    def edits_code(self) -> bool:
        """Whether it edited more than prose, which outdates no check and ends no research."""
        return any(not edit.path.endswith(_PROSE) for edit in self.edits)

    @property
    def steps(self) -> list[Step]:
        """What it did that might fix something."""
        if not self.command:
            return [edit_step(self.position, edit) for edit in self.edits[:_EDITS_KEPT]]
        acts = self.command.changes or self.command.main.name.endswith("build")
        acts &= self.command.filter is None  # it was run for what it prints
        worked = self.verdict != "failed" and self.outcome in ("ok", "unknown")
        return [Step(self.position, "ran", self.line)] * bool((acts and worked) or self.edits)

    def fix_after(self, steps: list[Step], failed_line: str) -> tuple[Step, ...]:
        """The steps before this pass, and the pass itself if it was run in a new way."""
        if not self.command:
            return (*steps, *self.steps)
        before = parse_command(failed_line)
        if before.main.purpose == "check":
            steps = [step for step in steps if not _only_publishes(step)]
        is_new = self.line != failed_line and _adds_to(self.command, before, alone=not steps)
        return (*steps, Step(self.position, "ran", self.line)) if is_new else tuple(steps)


class Actions(Struct, omit_defaults=True):
    open: dict[str, tuple[int, Call]] = {}
    stashed: bool = False  # the work is set aside, by git stash or git bisect

    def add(self, position: int, event: Event) -> Action | None:
        """Returns the call that the event ends."""
        if isinstance(event, Call):
            self.begin(position, event)
        elif isinstance(event, Result):
            return self.end(event)
        elif isinstance(event, Prompt) and not event.subagent:
            self.stashed = False
        return None

    def begin(self, position: int, call: Call) -> None:
        self.open[call.id] = position, call
        if len(self.open) > _OPEN_CALLS_KEPT:
            del self.open[next(iter(self.open))]

    def end(self, result: Result) -> Action | None:
        if result.outcome == "running" or result.call not in self.open:
            return None
        position, call = self.open.pop(result.call)
        command = parse_command(call.subject) if call.kind == "shell" else None
        verdict = _verdict(call.subject, command, result)
        if command and (self.stashed or "git " in call.subject) and self._on_stash(command):
            verdict = "neither"
        return Action(position, call, result.outcome, result.text, verdict, command, result.said)

    def _on_stash(self, command: Command) -> bool:
        """Whether it checks the code with the work set aside, which says nothing of the work."""
        checked = False
        for run in command.runs:
            if run.name.startswith(("git stash", "git bisect")) and run.purpose != "look":
                self.stashed = not run.name.endswith(("pop", "apply", "drop", "reset"))
            checked |= self.stashed and run.purpose == "check"
        return checked


def file_name(path: str) -> str:
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2]


def is_same_file(one: str, other: str) -> bool:
    """Whether one path ends the other: tools name a file in full, and commands from a folder."""
    return f"/{one}".endswith(f"/{other}") or f"/{other}".endswith(f"/{one}")


def _only_publishes(step: Step) -> bool:
    name = parse_command(step.subject).main.name if step.verb == "ran" else ""
    return name.startswith(("git commit", "git push", "gh "))


def _adds_to(passed: Command, failed: Command, *, alone: bool) -> bool:
    """A new option, variable or command; or, if nothing else was done, a wrapper or folder."""
    added = passed.words - failed.words
    if any(run.purpose == "run" and run not in failed.runs for run in passed.runs):
        return True
    if not alone:
        return any("=" in word or word.startswith("--") for word in added)
    if passed.main.purpose == "check" and passed.main.targets != failed.main.targets:
        return False  # running other tests fixes nothing
    return bool(added or (passed.main.folder and not failed.main.folder))


def _verdict(line: str, command: Command | None, result: Result) -> Verdict:
    if result.outcome in REFUSALS or result.unrun:
        return "neither"
    if result.outcome in FAILURES:
        return _bad_exit(command, result.text) if command else "failed"
    if not command:
        return "passed"
    if command.main.purpose == "look" and _was_misused(line, result.text):
        return "failed"
    if command.main.purpose == "look" and result.outcome == "ok":
        return "passed"
    if command.detached or result.background:
        return "neither"
    if result.outcome == "unknown" and (command.main.purpose == "look" or not result.text):
        return "neither"
    if command.main.name in ("curl", "http") and shows_server_error(result.text):
        return "failed"
    if command.hides_exit or result.outcome == "unknown":
        return _by_output(command, result.text)
    return "passed"


def _was_misused(line: str, output: str) -> bool:
    """Behind a pipe, as in `git diff --no-such | head`. A file that is shown may say the same."""
    if not was_not_taken(output):
        return False
    complaint, options = output[:300].partition("\n")[0], re.findall(r" (--?\w[\w-]*)", line)
    return any(option.lstrip("-") in re.findall(r"\w[\w-]*", complaint) for option in options)


def _bad_exit(command: Command, output: str) -> Verdict:
    """grep, diff and test answer with their exit code. They fail only when they say so."""
    if command.main.purpose == "look":
        speakers = set(re.findall(_SPEAKER, window(output))) if ":" in output else set()
        if "command not found" in output and command.main.name not in LOOKS:
            return "neither"  # `bun --version` asks whether it is installed
        if was_not_taken(output):
            return "failed"
        own = _COMPLAINERS.union(run.name.partition(" ")[0] for run in command.runs)
        return "failed" if speakers & own else "neither"
    if "--continue" in command.words and "CONFLICT" in output:
        return "passed"  # a rebase got as far as its next conflict
    is_the_filters = command.filter is not None and command.runs[-1].purpose == "look"
    return _by_output(command, output) if is_the_filters else "failed"


def _by_output(command: Command, output: str) -> Verdict:
    # A probe prints the answers of others, which may well speak of errors.
    if shows_failure(output, by_last_words=command.main.purpose != "probe"):
        return "failed"
    if command.filter is None or shows_success(output):
        return "passed"
    # A filter may have dropped the errors, unless it looks for errors and found none.
    seeks_errors = "err" in command.filter or "fail" in command.filter
    has_count = re.match(r"(?!Exit code).*[1-9]", last_line(output))  # some agents add that line
    return "passed" if seeks_errors and not has_count else "neither"
