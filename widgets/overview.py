"""The overview: where the time went, in one project or in all."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial

from textual import on, work
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option
from textual.worker import get_current_worker

from cockpit.history import chart
from cockpit.history.archive import Archive
from cockpit.history.database import FILE_ERRORS
from cockpit.history.lessons.book import Lesson, LessonBook
from cockpit.history.overview import Overview, overview
from cockpit.history.totals import shares_of
from cockpit.projects import project_name
from cockpit.search.dates import period
from cockpit.search.filters import Filters
from cockpit.text.display import inert, one_line, plural
from cockpit.widgets.common.dialogs import LineDialog
from cockpit.widgets.common.footer import KeyFooter
from cockpit.widgets.common.keys import bind, page_keys
from cockpit.widgets.common.lines import BAD, BLANK, MUTED, NOTICE, fitted, flowed, muted
from cockpit.widgets.common.parts import Choices, Page
from cockpit.widgets.common.screen import CockpitScreen
from cockpit.workspace import Workspace

_PERIODS = ("7 days", "last week", "30 days", "all time")
_COLOURS = {chart.WORKED: "$primary", chart.STRUGGLED: BAD, chart.WAITED: NOTICE}
_MOST_LISTED, _MOST_GROUPS = 20, 8
_DRAW_SECONDS = 0.5
_FIGURE_WIDTH = 9


class Figures(Static):
    """The chart and the tables, laid out for its width."""

    overview: Overview | None = None

    def on_resize(self) -> None:
        self.draw()

    def draw(self) -> None:
        if (found := self.overview) and (width := self.size.width):
            self.update(Content("\n").join(_lines(found, width) if found.sessions else ()))


class OverviewScreen(CockpitScreen[None]):
    AUTO_FOCUS = "Choices"
    DEFAULT_CSS = """
    OverviewScreen #heading { padding: 0 1; height: 2; text-wrap: nowrap; text-overflow: ellipsis; }
    OverviewScreen Page { height: 1fr; scrollbar-gutter: stable; padding: 0 0 0 1; }
    OverviewScreen Choices, OverviewScreen Choices:focus {
        max-height: 30%; border-top: solid $foreground 22%;
    }
    """
    BINDINGS = [
        bind("overview.period", "p,f2", "next_period", "Show the next period", "period"),
        bind("overview.since", "s,f3", "since", "Show the time since a date", "since"),
        bind("overview.scope", "g,f6", "switch_scope", "All projects, or this one", "all/this"),
        bind("overview.close", "escape,q", "dismiss", "Go back", "back"),
        *page_keys("overview", "the figures"),
    ]
    HELP = f"""
{chart.WORKED}  Agents worked. Sessions side by side add up.
{chart.STRUGGLED}  The part of the work that went on major struggles
{chart.WAITED}  They waited for you. Over 30 minutes between turns is a break.
~  An estimate, for no hook saw the wait
READ  The context of every request, cached or not
✓ ! •  A resolved struggle, an unresolved one, a lesson. Enter opens its evidence.
"""

    def __init__(self, workspace: Workspace, project: str) -> None:
        super().__init__()
        self._workspace, self._project = workspace, project
        self._archive = Archive(workspace.paths)
        self._is_of_all, self._period = True, _PERIODS[0]
        self._view, self._found = ("", ""), Overview()
        self._lessons: list[Lesson] = []

    def compose(self) -> ComposeResult:
        yield Static(Content.assemble(("Overview\n", "bold"), muted("Reading…")), id="heading")
        with Page():
            yield Figures()
        yield Choices()
        yield KeyFooter()

    def on_mount(self) -> None:
        self._load()

    def on_index_changed(self) -> None:
        if not self.cockpit.index_status.running:
            self._load()

    def action_switch_scope(self) -> None:
        self._is_of_all = not self._is_of_all
        self._load()

    def action_next_period(self) -> None:
        at = _PERIODS.index(self._period) if self._period in _PERIODS else -1
        self._period = _PERIODS[(at + 1) % len(_PERIODS)]
        self._load()

    def action_since(self) -> None:
        def take(text: str | None) -> None:
            if not text:
                return
            try:
                period(text, self.cockpit.clock())
            except ValueError as error:
                self.cockpit.say(f"{error}.", problem=True)
            else:
                self._period = f"since {one_line(text)}"
                self._load()

        self.app.push_screen(LineDialog("Since when? Such as monday, april or 14d"), take)

    def action_page(self, direction: int) -> None:
        self.query_one(Page).turn(direction)

    @on(OptionList.OptionSelected)
    def _open_evidence(self, event: OptionList.OptionSelected) -> None:
        from cockpit.widgets.lessons import LessonsScreen
        from cockpit.widgets.review.screen import ReviewScreen

        kind, _, number = (event.option_id or "").partition(" ")
        if kind == "lesson":
            lesson = self._lessons[int(number)].decision
            self.app.push_screen(LessonsScreen(self._workspace, lesson.project, lesson.id))
        else:
            session, one = self._found.struggles[int(number)]
            self.app.push_screen(ReviewScreen(self._workspace, session.agent, session.id, one.time))

    def _load(self) -> None:
        scope = "all projects" if self._is_of_all else one_line(project_name(self._project))
        since, until = _bounds(self._period, self.cockpit.clock())
        project = None if self._is_of_all else self._project
        self._read(Filters(since=since, until=until, confined_to=project), (self._period, scope))

    @work(thread=True, exclusive=True)
    def _read(self, filters: Filters, view: tuple[str, str]) -> None:
        """Draws what is kept at once, and again as the lessons and the struggles come in."""
        worker, archive, workspace = get_current_worker(), self._archive, self._workspace
        bounds = filters.since, filters.until

        def show_if_wanted(found: Overview, lessons: list[Lesson]) -> None:
            if not worker.is_cancelled:
                self._show(view, found, lessons)

        show = partial(self.call_later, show_if_wanted)

        try:
            sessions = archive.latest(filters.transcripts(archive, workspace.cwd), *bounds)
            shares = shares_of(archive, sessions)
            read = partial(overview, archive, shares, workspace.settings.struggle, bounds)
            show(found := read(0), self._lessons if view == self._view else [])
            show(found, lessons := LessonBook(workspace, archive).struck(sessions, *bounds))
            seconds = _DRAW_SECONDS
            while found.pending and not worker.is_cancelled:
                before, found = found.pending, read(seconds)
                show(found, lessons)
                seconds *= 1 if found.pending < before else 2  # nothing could be kept
        except FILE_ERRORS as error:
            self.call_later(self.query_one(Figures).update, Content(inert(str(error))))

    def _show(self, view: tuple[str, str], found: Overview, lessons: list[Lesson]) -> None:
        self._view, self._found, self._lessons = view, found, lessons
        facts = chart.size(found) if found.sessions else "No session in this period."
        facts += f" · {plural(found.pending, 'transcript')} to go" * bool(found.pending)
        heading = Content.assemble(("Overview", "bold"), f"  {' · '.join(view)}\n", (facts, MUTED))
        self.query_one("#heading", Static).update(heading)
        figures, options = self.query_one(Figures), self.query_one(OptionList)
        figures.overview = found
        figures.draw()
        chosen = options.highlighted or 1
        options.set_options(self._options())
        options.display = bool(options.option_count)
        if options.display:
            options.highlighted = min(chosen, options.option_count - 1)
            options.focus()

    def _options(self) -> Iterator[Option]:
        if self._lessons:
            yield Option(Content.styled("Lessons", "bold"), disabled=True)
        for number, lesson in enumerate(self._lessons[:3]):
            yield Option(Content(f"• {one_line(lesson.decision.text, 300)}"), f"lesson {number}")
        if self._found.struggles:
            yield Option(Content.styled("Costliest struggles", "bold"), disabled=True)
        for number, (_, one) in enumerate(self._found.struggles[:_MOST_LISTED]):
            cost = (f"{chart.hours(one.cost.seconds):>5} ", MUTED)
            row = Content.assemble("✓" if one.resolved else "!", cost, one_line(one.title, 300))
            yield Option(row, f"struggle {number}")


def _bounds(name: str, now: float) -> tuple[float | None, float | None]:
    if name == "all time":
        return None, None
    if name.startswith("since "):
        return period(name.removeprefix("since "), now)[0], None
    if name.endswith(" days"):  # whole days, today among them
        first = date.fromtimestamp(now) - timedelta(int(name.split()[0]) - 1)
        return period(str(first), now)[0], None
    return period(name, now)


def _lines(found: Overview, width: int) -> Iterator[Content]:
    if rows := chart.chart(found.days, width):
        yield from flowed(map(_coloured, chart.legend(found)), width, 4)
        yield BLANK
        yield muted(rows[0])
        yield from map(_coloured, rows[1:])
    for kind, groups in found.groups.items():
        header, *table = chart.usage_table(kind, groups)
        if table:
            yield BLANK
            yield _table_row(header, width).stylize(MUTED)
            yield from (_table_row(row, width) for row in table[:_MOST_GROUPS])
        if len(table) > _MOST_GROUPS:
            yield muted(f"and {len(table) - _MOST_GROUPS} more")
    if found.tools:
        yield BLANK
        yield from flowed([muted("TOOLS"), *map(Content, chart.tool_counts(found))], width, 4)


def _coloured(line: str) -> Content:
    text = Content(line)
    for mark, colour in _COLOURS.items():
        text = text.highlight_regex(f"{mark}+", style=colour)
    return text


def _table_row(cells: list[str], width: int) -> Content:
    widths = (_FIGURE_WIDTH, 6, 8, _FIGURE_WIDTH)
    figures = "".join(f"{cell:>{room}}" for cell, room in zip(cells[1:], widths, strict=False))
    return fitted(Content(one_line(cells[0])), min(36, width - len(figures))) + figures
