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
    BAD,
    BLANK,
    GOOD,
    MUTED,
    NOTICE,
    ZONE_STYLES,
    capped,
    first_fitting,
    flowed,
    muted,
    signed,
    spread,
    without_start,
    wrapped,
)
from cockpit.widgets.panes.pane import Link, Row, TurnPane

_MARKS: dict[Mark, tuple[str, str]] = {
    "prompt": ("›", "bold $text-primary"),
    "reply": ("‹", "bold $text-primary"),
    "running": ("…", GOOD),
    "done": ("·", MUTED),
    "failed": ("✗", BAD),
    "refused": ("–", NOTICE),
}
_ROOMY = 16  # lines
_FILES_SHOWN = 8
_DONE_SHOWN = 3  # subagents
_LAST_LINES = 4  # or more, as long as some calls stay in sight
_MARKUP = r"(?m)\*\*|^\s*```\w*|`|^#+ "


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
        changes = [Row([signed(summary.changes)])] if summary.files else []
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
    if call.tool and text.startswith("/") and text.count("/") > 3:  # a file somewhere else
        text = "/".join(["…", *text.split("/")[-3:]])
    return f"{call.tool} {text}".strip()


def reply_lines(reply: str, width: int, most: int) -> list[str]:
    """The end of a reply as plain lines, from the start of a line or sentence where it can."""
    paragraphs = [
        line for line in re.sub(_MARKUP, "", reply).splitlines() if re.search(r"\w", line)
    ]
    lines: list[str] = []
    for paragraph in reversed(paragraphs):
        room, text = most - len(lines), " ".join(paragraph.split())
        starts = (0, *(end.end() for end in re.finditer(r"(?<=[^\d][.!?。]) ", text)))
        endings = (
            _wrap(text[start:], width) for start in starts if len(text) - start <= room * width
        )
        fitting = next((ending for ending in endings if len(ending) <= room), [])
        if not lines and 2 * sum(map(cell_len, fitting)) < min(width, cell_len(text)):
            fitting = _wrap(without_start(text, room * width - (room - 1) * 8), width)[-room:]
        lines[:0] = fitting
        if len(lines) >= most or " ".join(fitting) != text:
            break
    return lines


def _wrap(text: str, width: int) -> list[str]:
    return [line.plain for line in wrapped(Content(text), width)]


def _tool_count(text: str) -> Content:
    counted = Content(text).highlight_regex(r"(?<= )\d+(?= \(|$)", style="bold")
    return counted.highlight_regex(r"\(.*\)$", style=MUTED)


def _check(check: Check, now: float, width: int) -> Content:
    style = {"passed": GOOD, "failed": BAD}.get(check.verdict, "")
    line = Content(check_text(check, now)).highlight_regex(r"^\S+ \S+", style=style)
    command = muted(one_line(check.command))
    return spread(line, first_fitting(width - line.cell_length - 2, command), width)


def _file(path: str, change: FileChange, cwd: str, width: int) -> Row:
    lines = muted(lines_text(change))
    name = without_start(relative_path(path, cwd), width - lines.cell_length - 3)
    turn = Turn() if change.thread else Turn(change.position)
    return Row([spread(muted(f"  {name}"), lines, width)], Link(turn, path))


def _subagent(subagent: SubagentView, width: int) -> Row:
    state = muted("working" if subagent.is_working else f"done, {plural(subagent.calls, 'call')}")
    if subagent.stuck:
        state = Content.styled(f"STUCK {subagent.stuck}x", ALARM)
    if context := subagent.context:
        state += Content.styled(f" {context.share:>4}", ZONE_STYLES[context.zone])
    name = muted("└ ") + Content.styled(subagent.name, "" if subagent.is_working else MUTED)
    return Row([spread(name, state, width)], Link(subagent.turn, subagent.name))


def _latest(session: SessionView, width: int, room: int) -> list[Row]:
    """As many as fit, the newest last. The end of the last reply, or a request, gets more lines."""
    rows: list[Row] = []
    is_over = session.status.state not in ("working", "waiting")
    for entry in reversed(session.latest):
        if room <= 0:
            break
        lines, most = [_entry_line(entry, session.cwd)], min(room, max(_LAST_LINES, 2 * room // 3))
        if entry.mark == "reply" and not rows:
            lines = [*map(Content, reply_lines(session.last_reply, width - 2, most))] or lines
        elif session.status.want and not rows:
            lines = capped(wrapped(lines[0], width - 2), most) or lines
        mark = _MARKS["done" if is_over and entry.mark == "running" else entry.mark]
        lines = [Content.assemble(mark, " ", lines[0]), *(line.pad_left(2) for line in lines[1:])]
        rows.append(Row(lines, Link(Turn(entry.position))))
        room -= len(lines)
    return rows[::-1]


def _entry_line(entry: Entry, cwd: str) -> Content:
    if entry.mark in ("prompt", "reply"):
        return Content.styled(re.sub(_MARKUP, "", entry.text), "bold" * (entry.mark == "prompt"))
    return Content.styled(call_text(entry, cwd), MUTED if entry.mark == "done" else "")
