"""Sessions: one line each, those that need the person first."""

from __future__ import annotations

from dataclasses import dataclass

from rich.cells import cell_len
from textual.content import Content
from textual.message import Message

from cockpit.live.snapshot import SessionView
from cockpit.text.display import duration
from cockpit.widgets.common.lines import (
    ALARM,
    BLANK,
    GOOD,
    MUTED,
    NOTICE,
    ZONE_STYLES,
    bar,
    first_fitting,
    fitted,
    muted,
    spread,
)
from cockpit.widgets.panes.pane import ListPane, Row, Scene

_TITLES_FROM = 72  # columns; in fewer, only the selected session shows its title
_AGENTS_FROM = 96
_STATE_WIDTH = 26


class SessionsPane(ListPane):
    HEADING = "Sessions"

    @dataclass
    class Selected(Message):
        session: SessionView
        by_person: bool = True

    def __init__(self) -> None:
        super().__init__()
        self._top = 0

    def item_count(self) -> int:
        return len(self.scene.snapshot.sessions)

    def allow_focus(self) -> bool:
        return True

    def show(self, scene: Scene) -> None:
        self.cursor = scene.snapshot.sessions.index(scene.session) if scene.session else 0
        super().show(scene)

    def move_to(self, index: int) -> None:
        self.cursor = index
        self.post_message(self.Selected(self.scene.snapshot.sessions[index]))

    def asides(self) -> list[Content]:
        sessions = self.scene.snapshot.sessions
        running = sum(session.status.is_running for session in sessions)
        needy = sum(session.needs_person for session in sessions)
        parts = [Content(f"{running} running" if running else "none running")]
        if self.scene.snapshot.loading:
            parts = [Content("reading…")]
        if needy:
            parts.insert(0, Content.styled(f"{needy} need{'s' * (needy == 1)} you", NOTICE))
        if len(sessions) > self._most_rows():
            parts.append(Content(f"{self.cursor + 1}/{len(sessions)}"))
        return [Content(" · ").join(parts), parts[0]]

    def rows(self, width: int) -> list[Row]:
        sessions, most = self.scene.snapshot.sessions, self._most_rows()
        self._top = max(
            0, min(self._top, self.cursor, len(sessions) - most), self.cursor - most + 1
        )
        name_width = min(max(cell_len(session.project) for session in sessions), width // 4, 20)
        rows = []
        for index, session in list(enumerate(sessions))[self._top : self._top + most]:
            lines = [self._line(session, name_width, width)]
            if index == self.cursor and width < _TITLES_FROM and not self.scene.is_tiny:
                title, origins = (
                    muted(f"  {session.title}"),
                    (_origin(session), muted(session.agent)),
                )
                origin = first_fitting(max(8, width - title.cell_length - 2), *origins)
                lines.append(spread(title, origin, width))
            rows.append(Row(lines, index == self.cursor, index))
        return rows

    def _most_rows(self) -> int:
        spare = self.scene.screen.height - (14 if self.scene.is_wide else 8)
        return max(2, spare // (2 if self.scene.is_wide else 4))

    def _line(self, session: SessionView, name_width: int, width: int) -> Content:
        tone = "" if session.status.is_running else MUTED
        name = fitted(Content.styled(session.project, tone or "bold"), name_width)
        start = Content.assemble(_mark(session), " ", name, " " if width < 36 else "  ")
        gauge = _gauge(session, with_bar=width >= _AGENTS_FROM)
        room = width - start.cell_length - gauge.cell_length - 1
        if width < _TITLES_FROM:
            return spread(start + _state(session, self.scene.now, room), gauge, width)
        longest = max(_origin(other).cell_length for other in self.scene.snapshot.sessions)
        origin = fitted(_origin(session), longest + 1) if width >= _AGENTS_FROM else BLANK
        state = fitted(_state(session, self.scene.now, _STATE_WIDTH), _STATE_WIDTH)
        title = fitted(
            Content.styled(session.title, tone), room - _STATE_WIDTH - origin.cell_length - 3
        )
        return spread(Content.assemble(start, state, "  ", title, " ", origin), gauge, width)


def _mark(session: SessionView) -> Content:
    if session.needs_person:
        return Content.styled("!", f"bold {NOTICE}" if session.status.state == "waiting" else ALARM)
    marks = {"working": Content.styled("●", GOOD), "idle": muted("○")}
    return marks.get(session.status.state, Content(" "))


def _origin(session: SessionView) -> Content:
    team = session.status.team
    return muted(f"{session.agent} @{team[:12]}" if team else session.agent)


def _state(session: SessionView, now: float, width: int) -> Content:
    """The fullest wording that fits."""
    status = session.status
    seconds = now - (status.since or now)
    age = "" if not status.since else " <1m" if seconds < 60 else f" {duration(seconds)}"
    if status.want:
        is_permission = status.want.kind == "permission"
        need = "needs permission" if is_permission else "needs an answer"
        choices = [Content.styled(text, NOTICE) for text in (need + age, f"waiting{age}")]
    elif stuck := session.stuck:
        alarm = Content.styled(f"STUCK {stuck.count}x", ALARM)
        choices = [alarm + muted(f" {status.state}{age}"), alarm]
    elif status.state == "working":
        doing = f": {session.doing}" if session.doing and width >= 20 else ""
        choices = [Content.assemble("working", "" if doing and seconds < 60 else age, muted(doing))]
    else:
        choices = [muted(f"{'last seen' if status.state == 'unknown' else status.state}{age}")]
        if session.to_review:
            review = Content.styled(f"{session.to_review} to review", "$text-accent")
            choices = [Content.assemble(choices[0], muted(" · "), review), review]
    return first_fitting(width, *choices) or choices[-1]


def _gauge(session: SessionView, *, with_bar: bool) -> Content:
    context = session.context
    figure = f"{'~' * context.estimated}{context.percent}%" if context else "–"
    style = ZONE_STYLES[context.zone] if context and session.status.is_running else MUTED
    percent = Content.styled(f"{figure:>4}", style)
    if not with_bar:
        return percent
    meter = bar(context.percent / 100 if context else 0, 10, style)
    return meter + percent.pad_left(5 - len(percent))
