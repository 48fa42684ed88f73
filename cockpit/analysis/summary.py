"""The facts of a session in a few lines, for the Activity pane and the head of the review."""

import os
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from cockpit.analysis.activity import FileChange, tool_label
from cockpit.analysis.checks import Check
from cockpit.analysis.session import Analysis
from cockpit.analysis.tally import ToolCounts
from cockpit.text.display import ago, plural


class ToolUse(Struct, frozen=True):
    name: str
    calls: int = 0
    failed: int = 0
    rejected: int = 0

    def __str__(self) -> str:
        counts = ((self.failed, "failed"), (self.rejected, "refused"))
        mishaps = ", ".join(f"{count} {what}" for count, what in counts if count)
        return f"{self.name} {self.calls}" + f" ({mishaps})" * bool(mishaps)


class Summary(Struct, frozen=True):
    """A copy, which later events do not change."""

    tools: tuple[ToolUse, ...] = ()  # of the main thread, the most used first
    knows_failures: bool = True
    subagents: int = 0
    delegated_calls: int = 0
    checks: tuple[Check, ...] = ()  # the newest first; a subagent's has the position -1
    files: dict[str, FileChange] = {}  # by whole path, the newest first
    todo: str = ""  # the first that is open
    todos_done: int = 0
    todos: int = 0

    def facts(self, now: float | None = None) -> list[str]:
        """One to a line. With `now`, each check says how long ago it ran."""
        lines = [", ".join(map(str, self.tools)), self.delegation]
        lines += [check_text(check, now) for check in self.checks]
        return [line for line in (*lines, self.changes, self.plan) if line]

    @property
    def delegation(self) -> str:
        calls = plural(self.delegated_calls, "call")
        return f"{plural(self.subagents, 'subagent')}, {calls}" if self.subagents else ""

    @property
    def changes(self) -> str:
        """Such as `4 files +120 -31`."""
        files = self.files.values()
        total = FileChange(sum(file.added for file in files), sum(file.removed for file in files))
        return f"{plural(len(files), 'file')} {lines_text(total)}".strip() if files else ""

    @property
    def plan(self) -> str:
        """Such as `todo 3/5: migrate the pool`."""
        if self.todo:
            return f"todo {self.todos_done + 1}/{self.todos}: {self.todo}"
        return f"{plural(self.todos, 'todo')} done" if self.todos else ""


def summarise(analysis: Analysis, cwd: str, subagents: Sequence[Analysis] = ()) -> Summary:
    """`subagents` are those with a transcript of their own, whose edits and checks count too."""
    family, open_todos = (analysis, *subagents), analysis.progress.todos
    return Summary(
        tools=_uses(analysis.tally.main),
        knows_failures=analysis.tally.main.knows_failures,
        subagents=sum(len(one.activity.subagents) for one in family),
        delegated_calls=sum(one.tally.subagents.total.calls for one in family),
        checks=_checks(family),
        files=_files(family, cwd),
        todo=open_todos[0] if open_todos else "",
        todos_done=analysis.activity.todos_done,
        todos=analysis.activity.todos_done + len(open_todos),
    )


def check_text(check: Check, now: float | None = None) -> str:
    """Such as `tests failed 4m ago, 3 edits since`."""
    verdict = "ran" if check.verdict == "unknown" else check.verdict
    when = f" {ago(now - check.time)}" if now and check.time else ""
    unknown = ", result unknown" if check.verdict == "unknown" else ""
    since = f", {plural(check.edits_since, 'edit')} since" if check.edits_since else ""
    return f"{check.kind} {verdict}{when}{unknown}{since}"


def lines_text(file: FileChange) -> str:
    """Such as `+120 -31`. Empty where the edits do not show their lines."""
    return f"+{file.added} -{file.removed}" if file.added or file.removed else ""


def _uses(counts: ToolCounts) -> tuple[ToolUse, ...]:
    uses = (
        ToolUse(tool_label(n), c.calls, c.failed, c.rejected) for n, c in counts.by_tool.items()
    )
    return tuple(sorted(uses, key=lambda use: -use.calls))


def _checks(family: Sequence[Analysis]) -> tuple[Check, ...]:
    """The last known result of each kind, and the edits that any of the family made since."""
    found = [(check, one) for one in family for check in one.checks.latest.values()]
    found.sort(key=lambda pair: (pair[0].verdict != "unknown", pair[0].time or 0))
    checks = []
    for check, owner in {check.kind: (check, one) for check, one in found}.values():
        others = (
            file for one in family if one is not owner for file in one.activity.files.values()
        )
        later = sum((file.time or 0) > (check.time or 0) for file in others)
        position = check.position if owner is family[0] else -1
        checks.append(replace(check, position=position, edits_since=check.edits_since + later))
    return tuple(sorted(checks, key=lambda check: (-(check.time or 0), -check.position)))


def _files(family: Iterable[Analysis], cwd: str) -> dict[str, FileChange]:
    changes = [
        (path, replace(file, thread=number))
        for number, one in enumerate(family)
        for path, file in one.activity.files.items()
    ]
    files: dict[str, FileChange] = {}
    for path, file in sorted(changes, key=lambda change: change[1].time or 0):
        whole = os.path.normpath(os.path.join(cwd, path))
        before = files.pop(whole, FileChange())
        sums = {"added": before.added + file.added, "removed": before.removed + file.removed}
        files[whole] = replace(file, **sums)
    return dict(reversed(files.items()))
