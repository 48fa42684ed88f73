"""Sessions: which is which, who needs the person, and for what."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from textual.content import Content
from textual.message import Message

from cockpit.analysis.wants import WantKind
from cockpit.live.snapshot import Clash, SessionView
from cockpit.model import Quota
from cockpit.text.display import duration, one_line, plural
from cockpit.widgets.common.lines import (
    ALARM,
    BLANK,
    GOOD,
    MUTED,
    NOTICE,
    ZONE_STYLES,
    first_fitting,
    fitted,
    flowed,
    muted,
    spread,
    without_middle,
    without_start,
)
from cockpit.widgets.panes.activity import call_text, reply_lines
from cockpit.widgets.panes.pane import ListPane, Pane, Row

_WAITS: dict[WantKind, str] = {
    "permission": "permission",
    "question": "question",
    "plan": "plan ready",
    "error": "stopped",
}
_LEFT_TO_OTHERS = 12  # rows
_NOTES_FROM = 20
_PAST_SHOWN = 3
_DETAILS_SHOWN = 3  # below a list that takes all of its room
_STATE_WIDTH = 14
_ROOMY_STATE = 20
_NAME_WIDTH = 28
_BOTH_FROM = 16  # cells, for a project and a tag
_QUOTA_WORRIES = 80  # percent
_INDENT = "    "


class SessionsPane(ListPane):
    HEADING = "Sessions"

    @dataclass
    class Selected(Message):
        session: SessionView
        by_person: bool = True

    def __init__(self) -> None:
        super().__init__()
        self._top = 0
        self._in_sight = range(0)

    @property
    def _sessions(self) -> Sequence[SessionView]:
        return self.scene.snapshot.sessions

    @property
    def items(self) -> Sequence[Hashable]:
        return [session.key for session in self._sessions]

    def allow_focus(self) -> bool:
        return True

    def is_selected(self, row: Row) -> bool:
        return row.item is not None and row.item == self._item

    def move_to(self, item: Hashable) -> None:
        self._item = item
        self.post_message(self.Selected(self._sessions[self.items.index(item)]))

    def asides(self) -> list[Content]:
        running = sum(session.status.is_running for session in self._sessions)
        parts = [Content(f"{running} running" if running else "none running")]
        if self.scene.snapshot.loading:
            parts = [Content("reading…")]
        if needy := sum(bool(session.needs) for session in self._sessions):
            parts.insert(0, Content.styled(f"{needy} need{'s' * (needy == 1)} you", NOTICE))
        if len(self._in_sight) < len(self._sessions):
            parts.append(Content(f"{self.items.index(self.item) + 1}/{len(self._sessions)}"))
        return [Content(" · ").join(parts), parts[0]]

    def rows(self, width: int, extra: int) -> list[Row]:
        """A new state moves no row: all that run get a second line, or the details go below."""
        self._item = self.scene.session and self.scene.session.key
        height = self.scene.screen.height
        has_notes = height >= _NOTES_FROM
        clashes = self._clashes(width) if has_notes else []
        quotas = self._quotas(width) if has_notes else []
        room = max(2, min(height // 2, height - _LEFT_TO_OTHERS) - 1 - len(quotas))
        running = [session for session in self._sessions if session.status.is_running]
        lines = len(running) + len({session.status.team for session in running} - {""})
        is_crowded = lines + len(running) > room
        lines += 0 if is_crowded else len(running)
        most_details = max(room - lines - len(clashes), min(_DETAILS_SHOWN, room // 2))
        pressing = self._most_pressing(running, most_details) if is_crowded else []
        # Those that run no more give way to what is below, and to the other panes.
        for_the_past = min(_PAST_SHOWN + extra, room - lines - len(pressing) - len(clashes))
        names = _names(self._sessions, width)
        blocks = [
            self._block(index, name, width, is_crowded=is_crowded)
            for index, name in enumerate(names)
        ]
        heights = [sum(len(row.lines) for row in block) for block in blocks]
        self._scroll(heights, min(room, lines + max(0, for_the_past)))
        rows = [row for index in self._in_sight for row in blocks[index]]
        details = [self._named_detail(session, width) for session in pressing]
        return [*rows, Row(details + self._out_of_sight(pressing, width) + clashes + quotas)]

    def _most_pressing(self, running: list[SessionView], most: int) -> list[SessionView]:
        """Those that wait, the selected one first, and then others that are stuck or finished."""
        waiting = [session for session in running if session.status.want]
        waiting.sort(key=lambda session: session.key != self._item)
        others = [s for s in running if not s.status.want and s.key != self._item]
        stuck = [session for session in others if session.stuck]
        finished = [s for s in others if s.key in self.scene.unseen and not s.stuck]
        chosen = {session.key for session in [*waiting, *stuck, *finished][:most]}
        return [session for session in running if session.key in chosen]

    def _named_detail(self, session: SessionView, width: int) -> Content:
        is_alone = sum(other.project == session.project for other in self._sessions) == 1
        name = session.project if is_alone or not session.tag else session.tag
        label = muted(f"{one_line(name, width // 4)}: ")
        is_unseen = session.key in self.scene.unseen
        return label + _detail(session, width - label.cell_length, is_unseen=is_unseen)

    def _out_of_sight(self, pressing: list[SessionView], width: int) -> list[Content]:
        """Names those that need the person and have neither a row nor a detail in sight."""
        shown = {self.items[at] for at in self._in_sight} | {session.key for session in pressing}
        hidden = [s.short_name for s in self._sessions if s.needs and s.key not in shown]
        if not hidden or self.scene.is_tiny:
            return []
        also = Content.styled(f"! also {', '.join(hidden)}", NOTICE)
        return [spread(also, self.scene.hint("next", "next"), width)]

    def _scroll(self, heights: list[int], room: int) -> None:
        """Moves the window no further than the cursor needs."""
        cursor = self.items.index(self.item)
        top = min(self._top, cursor)
        while top < cursor and sum(heights[top : cursor + 1]) > room:
            top += 1
        while top and sum(heights[top - 1 :]) <= room:
            top -= 1
        stop = cursor + 1
        while stop < len(heights) and sum(heights[top : stop + 1]) <= room:
            stop += 1
        self._top, self._in_sight = top, range(top, stop)

    def _block(self, index: int, name: Content, width: int, *, is_crowded: bool) -> list[Row]:
        session = self._sessions[index]
        is_unseen = session.key in self.scene.unseen
        has_detail = session.status.is_running and not is_crowded
        lines = [self._line(session, name, width, has_detail=has_detail)]
        if has_detail:
            detail = _detail(session, width - len(_INDENT), is_unseen=is_unseen)
            lines.append(Content(_INDENT) + detail)
        team, row = session.status.team, Row(lines, session.key)
        if self.scene.is_tiny or team == (self._sessions[index - 1].status.team if index else ""):
            return [row]
        return [Row([self._team_line(team)]), row]

    def _team_line(self, team: str) -> Content:
        if not team:
            return muted("no team")
        members = [session for session in self._sessions if session.status.team == team]
        calls = sum(use.calls for member in members for use in member.summary.tools)
        struggles = sum(member.struggles for member in members)
        totals = plural(calls, "call") + f", {plural(struggles, 'struggle')}" * bool(struggles)
        return muted(f"@{team} · {totals}")

    def _line(
        self, session: SessionView, name: Content, width: int, *, has_detail: bool
    ) -> Content:
        is_unseen = session.key in self.scene.unseen
        start = Content.assemble(_mark(session, is_unseen), " ", name, " ")
        room = width - start.cell_length - 5
        title = BLANK
        if room >= 2 * _ROOMY_STATE:
            title = muted("" if session.title in session.tag else f" {session.title}")
            room = _ROOMY_STATE + 4 * any(other.to_review for other in self._sessions)
        states = _states(session, self.scene.now, is_unseen=is_unseen)
        is_telling = session.status.state == "working" and room >= _ROOMY_STATE and not has_detail
        if is_telling and session.doing and not session.stuck:
            states = [Content("working") + muted(f": {call_text(session.doing, session.cwd)}")]
        state = (first_fitting(room, *states) or states[-1]).pad_left(room > _STATE_WIDTH)
        return spread(start + fitted(state, room) + title, _gauge(session), width)

    def _clashes(self, width: int) -> list[Content]:
        shown = self.scene.snapshot.clashes[: 1 + self.scene.is_roomy]
        return [line for clash in shown for line in self._clash(clash, width)]

    def _clash(self, clash: Clash, width: int) -> list[Content]:
        sessions = filter(None, map(self.scene.snapshot.find, clash.sessions))
        each = (width - len(_INDENT)) // len(clash.sessions) - 2
        who = " and ".join(one_line(session.tag or session.name, each) for session in sessions)
        more = f" +{len(clash.files) - 1}" * bool(clash.files[1:])
        both = "All" if clash.sessions[2:] else "Both"
        file = without_start(clash.files[0], width - 18)
        what = Content.styled(f"{both} edited {file}{more}:", NOTICE)
        line = first_fitting(width, what + Content(f" {who}"))
        return [line] if line else [what, Content(_INDENT + who)]

    def _quotas(self, width: int) -> list[Content]:
        by_agent = [
            Content.assemble(muted(f"{agent} "), muted(", ").join(map(self._quota, quotas)))
            for agent, quotas in self.scene.snapshot.quotas.items()
        ]
        return flowed(by_agent, width, 2)

    def _quota(self, quota: Quota) -> Content:
        window = "week" if quota.minutes == 7 * 1440 else duration(60 * quota.minutes)
        text = f"{window} {quota.percent:.0f}%"
        if quota.percent < _QUOTA_WORRIES:
            return muted(text)
        if quota.resets:
            when = "%H:%M" if quota.resets - self.scene.now < 86400 else "%a"
            text += f" until {time.strftime(when, time.localtime(quota.resets))}"
        return Content.styled(text, NOTICE)


class TitlePane(Pane):
    """Says which session the panes below are about."""

    DEFAULT_CSS = "TitlePane { background: $foreground 7%; }"

    def is_wanted(self) -> bool:
        return self.scene.session is not None and not self.scene.is_tiny

    def rows(self, width: int, extra: int) -> list[Row]:
        if (session := self.scene.session) is None:
            return []
        title, model = Content.styled(session.title, "bold"), session.model
        fullest = model if model.startswith(session.agent) else f"{session.agent} {model}".strip()
        origin = first_fitting(width - title.cell_length - 2, muted(fullest))
        return [Row([spread(title, origin or muted(session.agent), width)])]


def _mark(session: SessionView, is_unseen: bool) -> Content:
    if session.needs:
        return Content.styled("!", f"bold {NOTICE}" if session.status.want else ALARM)
    if is_unseen:
        return Content.styled("✓", "bold $text-primary")
    marks = {"working": Content.styled("●", GOOD), "idle": muted("○")}
    return marks.get(session.status.state, Content(" "))


def _names(sessions: Sequence[SessionView], row_width: int) -> list[Content]:
    """A column of them. Two that were cut to the same text end in a piece of their ids."""
    longest = max(cell_len(session.name) for session in sessions)
    needed = max((cell_len(s.name) for s in sessions if s.status.is_running), default=longest)
    has_titles = any(session.title not in session.tag for session in sessions)  # beside the names
    share = row_width // 3 if has_titles else row_width - _ROOMY_STATE - 12
    widest = max(10, min(max(_NAME_WIDTH, share), row_width - _STATE_WIDTH - 8))
    width = min(widest, longest, max(needed, share))
    projects = Counter(session.project for session in sessions)
    names = [_name(s, width, is_alone=projects[s.project] == 1) for s in sessions]
    texts = Counter(name.plain for name in names)
    return [
        name if texts[name.plain] == 1 else spread(name, muted(one_line(session.id[-4:])), width)
        for session, name in zip(sessions, names, strict=True)
    ]


def _name(session: SessionView, width: int, *, is_alone: bool) -> Content:
    """The name in `width` cells. The project is cut first, then a branch's prefix and middle."""
    project, tag = session.project, session.tag
    if cell_len(session.name) > width and tag and width < _BOTH_FROM:
        project, tag = (project, "") if is_alone else ("", tag)
    elif cell_len(session.name) > width and tag and session.title not in tag:
        project = "" if project in tag else one_line(project, max(width // 3, width - len(tag) - 1))
        room = width - cell_len(project) - bool(project)
        if cell_len(tag) > room and "/" in tag:
            tag = "…" + tag[tag.index("/") :]
        tag = without_middle(tag, room)
    elif tag:
        project = one_line(project, max(width // 3, width - cell_len(tag) - 1))
    name = Content.assemble((project, "bold"), " " * bool(project and tag), tag)
    return fitted(name if session.status.is_running else muted(name.plain), width)


def _states(session: SessionView, now: float, *, is_unseen: bool) -> list[Content]:
    """Its wordings, the fullest first."""
    status = session.status
    seconds = now - (status.since or now)
    age = "" if not status.since else " <1m" if seconds < 60 else f" {duration(seconds)}"
    if status.want:
        word, style = _WAITS[status.want.kind], NOTICE
    elif stuck := session.stuck:
        alarm = Content.styled(f"STUCK {stuck.count}x", ALARM)
        return [alarm + muted(f" {status.state}{age}"), alarm + muted(f" {status.state}"), alarm]
    elif is_unseen:
        word, style = "finished", "$text-primary"
    else:
        word = "last seen" if status.state == "unknown" else status.state
        style = "" if status.state == "working" else MUTED
    states = [Content.styled(word + age, style), Content.styled(word, style)]
    if session.to_review:
        review = Content.styled(f"{session.to_review} to review", "$text-accent")
        return [Content.assemble(states[0], muted(" · "), review), review]
    return states


def _detail(session: SessionView, width: int, *, is_unseen: bool) -> Content:
    """What it wants, is stuck on, is doing, or said last."""
    if want := session.status.want:
        return Content(want.text) if want.text else muted("see its window")
    if stuck := session.stuck:
        return Content(f"{stuck.subagent}: " * bool(stuck.subagent) + stuck.subject)
    if session.status.state == "working":
        return muted(call_text(session.doing, session.cwd) if session.doing else "thinking")
    if session.doing and not session.has_finished:
        return muted(f"stopped at {call_text(session.doing, session.cwd)}")
    ending = reply_lines(session.last_reply, width, 1) if session.has_finished else []
    return Content.styled("".join(ending), "" if is_unseen else MUTED)


def _gauge(session: SessionView) -> Content:
    context = session.context
    figure = context.share if context else "–"
    style = ZONE_STYLES[context.zone] if context and session.status.is_running else MUTED
    return Content.styled(f"{figure:>4}", style)
