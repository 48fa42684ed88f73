"""The runs of tests, lint, types and builds in a session, and how each ended."""

import re
from typing import Literal

from msgspec import Struct

from cockpit.analysis.actions import Action
from cockpit.analysis.shell.commands import Command
from cockpit.analysis.shell.hidden_exit import (
    shows_failed_tests,
    shows_failure,
    shows_success,
    was_not_taken,
)
from cockpit.analysis.shell.programs import CheckKind
from cockpit.model import REFUSALS, Event

CheckVerdict = Literal["passed", "failed", "unknown"]

_LINES_OF_USAGE = 60
_HEAD = r"\| *head(?: +-n? ?(\d+))?\s*$"
_TYPE_ERROR = r"error TS\d|(?m:^\S+:\d+(?::\d+)?(?::| -) error: )"


class Check(Struct, gc=False):
    call: str
    position: int
    command: str
    kind: CheckKind
    verdict: CheckVerdict
    time: float | None  # when it ended
    edits_since: int = 0


class Checks(Struct, omit_defaults=True):
    """The last result of each kind, the newest last. An unknown one hides no known one."""

    latest: dict[CheckKind, Check] = {}

    def add(self, event: Event, action: Action | None) -> None:
        if not action:
            return
        if action.edits_code:
            for check in self.latest.values():
                check.edits_since += 1
        for check in checks_in(action, event.time):
            before = self.latest.get(check.kind)
            if check.verdict != "unknown" or not before or before.verdict == "unknown":
                self.latest.pop(check.kind, None)
                self.latest[check.kind] = check


def checks_in(action: Action, time: float | None = None) -> list[Check]:
    """One for each kind that the call ran. If one of them failed, it comes first."""
    command = action.command
    if not command or action.outcome in REFUSALS or action.outcome == "invalid":
        return []
    kinds = list(dict.fromkeys(run.kind for run in command.runs if run.kind))
    if not kinds:
        return []
    verdict = _verdict(action, command)
    verdicts = dict.fromkeys(kinds, verdict)
    if verdict == "failed" and len(kinds) > 1:
        culprit = _culprit(kinds, action.output)
        verdicts = {culprit: verdict} | {kind: "unknown" for kind in kinds if kind != culprit}
    call, position = action.call.id, action.position
    return [Check(call, position, action.line, *result, time) for result in verdicts.items()]


def _verdict(action: Action, command: Command) -> CheckVerdict:
    """Stricter than the call's own, for it is shown as a fact about the code."""
    output = action.output
    if action.verdict == "failed":
        if was_not_taken(output) and output.count("\n") < _LINES_OF_USAGE:
            return "failed" if _counts_failures(command, output) else "unknown"
        went_on = command.runs[-1].purpose == "run" and shows_success(output)
        return "passed" if went_on and not shows_failure(output) else "failed"
    if action.verdict == "neither":
        return "failed" if _counts_failures(command, output) else "unknown"
    if not command.hides_exit or shows_success(output):
        return "passed"
    is_cut = (head := re.search(_HEAD, action.call.subject)) and (
        output.count("\n") + 2 >= int(head[1] or 10)  # agents trim a last blank line
    )
    is_mute = command.main.kind == "tests" and not output.strip()
    return "unknown" if command.filter is not None or is_cut or is_mute else "passed"


def _counts_failures(command: Command, output: str) -> bool:
    """As in `pytest | grep -c FAILED`, with a count over zero."""
    counted = re.search(r"(?:^|\n) *[1-9]\d*\s*\Z", output[-80:])
    return bool(counted and "fail" in (command.filter or "") and "-v" not in (command.filter or ""))


def _culprit(kinds: list[CheckKind], output: str) -> CheckKind:
    """Which of several checks in one line failed."""
    if "tests" in kinds and shows_failed_tests(output):
        return "tests"
    if "types" in kinds and re.search(_TYPE_ERROR, output):
        return "types"
    return "lint" if "lint" in kinds else kinds[0]
