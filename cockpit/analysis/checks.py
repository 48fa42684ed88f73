"""The runs of tests, lint, types and builds in a session, and how each ended."""

from typing import Literal

from msgspec import Struct

from cockpit.analysis.actions import Action
from cockpit.analysis.shell.programs import CheckKind
from cockpit.model import REFUSALS, Event

CheckVerdict = Literal["passed", "failed", "unknown"]

_PROSE = (".md", ".mdx", ".txt", ".rst")  # an edit to these outdates no check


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
        if any(not edit.path.endswith(_PROSE) for edit in action.edits):
            for check in self.latest.values():
                check.edits_since += 1
        for check in checks_in(action, event.time):
            before = self.latest.get(check.kind)
            if check.verdict != "unknown" or not before or before.verdict == "unknown":
                self.latest.pop(check.kind, None)
                self.latest[check.kind] = check


def checks_in(action: Action, time: float | None = None) -> list[Check]:
    """One for each kind that the call ran. The first has the verdict of the call as a whole."""
    if not action.command or action.outcome in REFUSALS or action.outcome == "invalid":
        return []
    kinds = list(dict.fromkeys(run.kind for run in reversed(action.command.runs) if run.kind))
    verdict: CheckVerdict = "unknown" if action.verdict == "neither" else action.verdict
    call, position = action.call.id, action.position
    return [Check(call, position, action.line, kind, verdict, time) for kind in kinds]
