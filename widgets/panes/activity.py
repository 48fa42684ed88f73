"""Activity: the facts of the selected session, and then what it did last."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rich.cells import cell_len
from textual.content import Content

from cockpit.analysis.activity import Entry, FileChange, Mark
from cockpit.analysis.checks import Check
from cockpit.analysis.summary import check_text, lines_text
from cockpit.live.snapshot import SessionView, SubagentView, Turn
from cockpit.projects import relative_path
from cockpit.text.display import duration, one_line, plural
from cockpit.widgets.common.lines import (
    ALARM,
    BLANK,
    GOOD,
    MUTED,
    NOTICE,
    ZONE_STYLES,
    first_fitting,
    flowed,
    muted,
    spread,
    without_start,
    wrapped,
)
from cockpit.widgets.panes.pane import Link, Row, TurnPane

_BAD = "$text-error"
_MARKS: dict[Mark, tuple[str, str]] = {
    "prompt": ("›", "bold $text-primary"),
    "reply": ("‹", "bold $text-primary"),
    "running": ("…", GOOD),
    "done": ("·", MUTED),
    "failed": ("✗", _BAD),
    "refused": ("–", NOTICE),
}
_ROOMY = 16  # lines
_FILES_SHOWN = 8
_DONE_SHOWN = 3  # subagents
_FINAL_REPLY_LINES = 6


class ActivityPane(TurnPane):
    HEADING = "Activity"

    def asides(self) -> list[Content]:
        if (session := self.scene.session) is None or not session.summary.tools:
            return []
        calls, minutes = plural(session.calls_since_compact, "call"), session.minutes_since_compact
        since = "compact" if session.compactions else "start"
        return [Content(f"{text}, {minutes} min") for text in (f"{calls} since {since}", calls)]

    def rows(self, width: int, extra: int) -> list[Row]:
        """The facts come first. Lists of files and finished subagents get a third of the rest."""
        if (session := self.scene.session) is None:
            return []
        summary = session.summary
        tools = [_tool_count(str(use)) for use in summary.tools] or [muted("No calls yet.")]
        counts = [Row([line]) for line in flowed(tools, width, 1 + (extra >= _ROOMY))]
        facts = [*counts, *self._facts(session, width)]
        changes = [Row([_signed(summary.changes)])] if summary.files else []
        work = list(self._work_in_hand(session, width))
        spare = 1 + extra - len(facts) - len(changes) - len(work)
        newest = list(summary.files.items())[: max(0, min(_FILES_SHOWN, (spare - 3) // 3))]
        files = [_file(*file, session.cwd, width) for file in newest]
        done = [_subagent(one, width) for one in session.subagents if not one.is_working]
        done = done[: max(0, min(_DONE_SHOWN, spare // 2 - len(files) - 1))]
        gap = [Row([BLANK])] if spare > 6 else []
        rows = [*facts, *changes, *files, *work, *done, *gap][: 1 + extra - min(2, extra // 4)]
        return rows + _latest(session, width, 1 + extra - len(rows))

    def _facts(self, session: SessionView, width: int) -> Iterator[Row]:
        summary = session.summary
        if not summary.knows_failures:
            yield Row([muted("Failures unknown: not recorded.")])
        for check in summary.checks:
            yield Row(
                [_check(check, self.scene.now, width)], Link(Turn(check.position), check.kind)
            )

    def _work_in_hand(self, session: SessionView, width: int) -> Iterator[Row]:
        summary, now = session.summary, self.scene.now
        if summary.plan:
            yield Row([Content(summary.plan).highlight_regex(r"^todo \S+", style=MUTED)])
        for task in session.tasks:
            state = muted(f"background {duration(now - (task.time or now))}")
            line = spread(muted("└ ") + Content(task.name), state, width)
            yield Row([line], Link(Turn(task.position), "task"))
        yield from (_subagent(one, width) for one in session.subagents if one.is_working)
        if summary.subagents > sum(one.is_working for one in session.subagents):
            yield Row([muted(summary.delegation)])


def call_text(call: Entry, cwd: str) -> str:
    """A command, or a tool and its subject, with paths from the session's folder."""
    text = call.text.removeprefix(f"cd {cwd} && ").replace(f"{cwd}/", "") if cwd[1:] else call.text
    return f"{call.tool} {text}".strip()


def reply_end(reply: str, width: int) -> str:
    """The last sentences that fit, or else the end of the last one."""
    reply = re.sub(r"\*\*|`", "", reply)
    starts = (0, *(end.end() for end in re.finditer(r"(?<=[^\d][.!?。]) ", reply)))
    whole = (reply[start:] for start in starts if cell_len(reply[start:]) <= width)
    longest = next(whole, "")
    return longest if 2 * cell_len(longest) >= width else without_start(reply, width)


def _tool_count(text: str) -> Content:
    counted = Content(text).highlight_regex(r"(?<= )\d+(?= \(|$)", style="bold")
    return counted.highlight_regex(r"\(.*\)$", style=MUTED)


def _check(check: Check, now: float, width: int) -> Content:
    style = {"passed": GOOD, "failed": _BAD}.get(check.verdict, "")
    line = Content(check_text(check, now)).highlight_regex(r"^\S+ \S+", style=style)
    command = muted(one_line(check.command))
    return spread(line, first_fitting(width - line.cell_length - 2, command), width)


def _signed(text: str) -> Content:
    added = Content(text).highlight_regex(r"\+\d+", style=GOOD)
    return added.highlight_regex(r"-\d+", style=_BAD)


def _file(path: str, change: FileChange, cwd: str, width: int) -> Row:
    lines = muted(lines_text(change))
    name = without_start(relative_path(path, cwd), width - lines.cell_length - 3)
    return Row([spread(muted(f"  {name}"), lines, width)], Link(Turn(change.position), path))


def _subagent(subagent: SubagentView, width: int) -> Row:
    state = muted("working" if subagent.is_working else f"done, {plural(subagent.calls, 'call')}")
    if subagent.stuck:
        state = Content.styled(f"STUCK {subagent.stuck}x", ALARM)
    if context := subagent.context:
        share = f"{'~' * context.estimated}{context.percent}%"
        state += Content.styled(f" {share:>4}", ZONE_STYLES[context.zone])
    name = muted("└ ") + Content.styled(subagent.name, "" if subagent.is_working else MUTED)
    return Row([spread(name, state, width)], Link(subagent.turn, subagent.name))


def _latest(session: SessionView, width: int, room: int) -> list[Row]:
    """As many as fit, the newest last. A reply that ends the list gets several lines."""
    rows: list[Row] = []
    for entry in reversed(session.latest):
        if room <= 0:
            break
        most = 1 if rows else min(room, _FINAL_REPLY_LINES + room // 4)
        is_stale = entry.mark == "running" and session.status.state not in ("working", "waiting")
        first, *rest = _entry_lines(entry, session.cwd, width - 2, most)
        mark = _MARKS["done" if is_stale else entry.mark]
        lines = [Content.assemble(mark, " ", first), *(line.pad_left(2) for line in rest)]
        rows.append(Row(lines, Link(Turn(entry.position))))
        room -= len(lines)
    return rows[::-1]


def _entry_lines(entry: Entry, cwd: str, width: int, most: int) -> list[Content]:
    if entry.mark == "prompt":
        return [Content.styled(entry.text, "bold")]
    if entry.mark != "reply":
        return [Content.styled(call_text(entry, cwd), MUTED if entry.mark == "done" else "")]
    cells = width * most
    while len(lines := wrapped(Content(reply_end(entry.text, cells)), width)) > most:
        cells -= width // 4 + 1  # what wrapping at words wastes
    return lines or [BLANK]
