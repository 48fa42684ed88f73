"""The slips that keep coming back, for the person to accept, reword or dismiss."""

from __future__ import annotations

from functools import partial

from textual import on, work
from textual.app import ComposeResult
from textual.content import Content
from textual.screen import Screen
from textual.widgets import OptionList, Static

from cockpit.history.archive import Archive
from cockpit.history.database import FILE_ERRORS
from cockpit.history.lessons.book import NONE_FOUND, Lesson, LessonBook, Plan
from cockpit.history.lessons.decisions import Status
from cockpit.projects import project_name
from cockpit.search.find_in_transcript import Spot
from cockpit.text.display import inert, one_line, short_day
from cockpit.widgets.common.dialogs import LineDialog
from cockpit.widgets.common.footer import KeyFooter
from cockpit.widgets.common.keys import bind
from cockpit.widgets.common.lines import MUTED, diff_line, muted
from cockpit.widgets.common.parts import Choices, Page
from cockpit.widgets.common.screen import CockpitScreen
from cockpit.workspace import Workspace

_MARKS: dict[Status, str] = {"new": "•", "accepted": "✓", "private": "✓", "dismissed": "–"}
_MOST_FAILURES = 200


class LessonsScreen(CockpitScreen[None]):
    DEFAULT_CSS = """
    LessonsScreen Static { padding: 0 1; }
    LessonsScreen #heading { height: 1; text-wrap: nowrap; text-overflow: ellipsis; }
    LessonsScreen #lessons { max-height: 30%; }
    LessonsScreen #detail { border-top: solid $foreground 22%; }
    LessonsScreen #failures { height: 1fr; max-height: 100%; margin-top: 1; }
    LessonsScreen Choices:blur > .option-list--option-highlighted { background: $foreground 8%; }
    """
    BINDINGS = [
        bind("lessons.accept", "a,f2", "decide('accepted')", "Write it to the file", "accept"),
        bind(
            "lessons.private",
            "p,f3",
            "decide('private')",
            "Accept it privately: the hook gives it, and no file changes",
            "private",
        ),
        bind("lessons.edit", "e,f4", "edit", "Put it in your own words", "edit"),
        bind("lessons.dismiss", "d,delete", "decide('dismissed')", "Stop offering it", "dismiss"),
        bind("lessons.undo", "u,ctrl+z", "decide('new')", "Take the decision back", "undo"),
        bind(
            "lessons.evidence",
            "tab",
            "app.focus_next",
            "To its failures; enter opens one",
            "failures",
        ),
        bind("lessons.scope", "g,f6", "switch_scope", "All projects, or this one", "all/this"),
        bind("lessons.close", "escape,q", "dismiss", "Go back", "back"),
    ]
    HELP = """
•  Waits for your decision
✓  The agents get it
–  Dismissed
"""

    def __init__(self, workspace: Workspace, project: str | None, lesson_id: str = "") -> None:
        """Of all projects if `project` is None. It opens at the lesson with that id."""
        super().__init__()
        self._book = LessonBook(workspace, Archive(workspace.paths))
        self._project, self._is_of_all, self._wanted = project, project is None, lesson_id
        self._lessons: list[Lesson] = []

    @property
    def _chosen(self) -> Lesson | None:
        at = self.query_one("#lessons", OptionList).highlighted
        return self._lessons[at] if at is not None and at < len(self._lessons) else None

    def compose(self) -> ComposeResult:
        yield Static(Content.styled("Lessons", "bold"), id="heading")
        yield Choices(id="lessons")
        yield Static(muted("Reading…"), id="detail")
        yield Choices(id="failures")
        yield KeyFooter()

    def on_mount(self) -> None:
        self._load(may_widen=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "switch_scope":
            return self._project is not None
        if action not in ("decide", "edit"):
            return True
        lesson = self._chosen
        return lesson is not None and (lesson.decision.status,) != parameters

    def action_switch_scope(self) -> None:
        self._is_of_all = not self._is_of_all
        self._load()

    def action_decide(self, status: Status) -> None:
        if lesson := self._chosen:
            self._propose(lesson, status)

    def action_edit(self) -> None:
        if lesson := self._chosen:
            dialog = LineDialog("The lesson, in one line", lesson.decision.text)
            self.app.push_screen(
                dialog, lambda text: self._propose(lesson, None, text) if text else None
            )

    @on(OptionList.OptionHighlighted, "#lessons")
    def _explain(self) -> None:
        lesson, now = self._chosen, self.cockpit.clock()
        detail = muted(NONE_FOUND)
        rows = []
        if lesson:
            self._wanted, place = lesson.decision.id, project_name(lesson.decision.project)
            facts = f"{place} · " * self._is_of_all + lesson.standing
            detail = Content.assemble(inert(lesson.decision.text), "\n", (inert(facts), MUTED))
            for one in lesson.failures[::-1][:_MOST_FAILURES]:
                command = one_line(one.relocated(one.finding.command), 200)
                rows.append(Content.assemble((f"{short_day(one.time, now):7} ", MUTED), command))
        self.query_one("#detail", Static).update(detail)
        self.query_one("#failures", OptionList).set_options(rows)
        self.refresh_bindings()

    @on(OptionList.OptionSelected, "#lessons")
    def _go_to_failures(self) -> None:
        self.query_one("#failures").focus()

    def on_descendant_focus(self) -> None:
        failures = self.query_one("#failures", OptionList)
        failures.highlighted = (failures.highlighted or 0) if failures.has_focus else None

    @on(OptionList.OptionSelected, "#failures")
    def _open_failure(self, event: OptionList.OptionSelected) -> None:
        from cockpit.widgets.transcript.screen import TranscriptScreen

        if lesson := self._chosen:
            one = lesson.failures[-1 - event.option_index]
            spot = Spot(one.transcript, one.finding.position)
            place = self.cockpit.workspace, one.agent, one.session, spot.position
            self.app.push_screen(TranscriptScreen(*place, hits=[spot]))

    def on_index_changed(self) -> None:
        if not self.cockpit.index_status.running:
            self._load(may_widen=not self._lessons)

    @work(thread=True)
    def _load(self, *, may_widen: bool = False) -> None:
        """With `may_widen`, a project without lessons gives way to those that have some."""
        was_of_all = is_of_all = self._is_of_all
        try:
            lessons = self._book.lessons(None if is_of_all else self._project)
            if may_widen and not lessons:
                is_of_all = bool(lessons := self._book.lessons(None)) or is_of_all
            self.call_later(self._list, lessons, was_of_all, is_of_all)
        except FILE_ERRORS as error:
            self.call_later(self.query_one("#detail", Static).update, Content(inert(str(error))))

    def _list(self, lessons: list[Lesson], was_of_all: bool, is_of_all: bool) -> None:
        if was_of_all != self._is_of_all:  # the person has switched since
            return
        self._is_of_all = is_of_all
        scope = "all projects" if is_of_all else one_line(project_name(self._project or ""))
        heading = Content.assemble(("Lessons", "bold"), (f"  slips that recur in {scope}", MUTED))
        self.query_one("#heading", Static).update(heading)
        if lessons and lessons == self._lessons:
            return
        self._lessons = lessons
        ids = [lesson.decision.id for lesson in lessons]
        options = self.query_one("#lessons", OptionList).set_options(map(_row, lessons))
        options.highlighted = ids.index(self._wanted) if self._wanted in ids else 0
        self._explain()

    def _propose(self, lesson: Lesson, status: Status | None, text: str | None = None) -> None:
        with self.cockpit.reporting("Nothing was changed"):
            plan = self._book.plan(lesson, status, text)
            if plan.diff:
                self.app.push_screen(DiffScreen(plan), partial(self._carry_out, plan))
            else:
                self._carry_out(plan, True)

    def _carry_out(self, plan: Plan, is_agreed: bool | None) -> None:
        if is_agreed:
            with self.cockpit.reporting("Not done"):
                self._book.carry_out(plan)
                self.cockpit.say(plan.outcome)
            self._load()


class DiffScreen(Screen[bool]):
    """Shows a change to the project's files before it is made."""

    BINDINGS = [
        bind("diff.write", "enter", "dismiss(True)", "Make this change", "write"),
        bind("diff.cancel", "escape,q", "dismiss(False)", "Change nothing", "cancel"),
    ]

    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self._diff = plan.diff

    def compose(self) -> ComposeResult:
        with Page():
            yield Static(Content.styled("Make this change?\n", "bold"))
            yield Static(Content("\n").join(diff_line(inert(line)) for line in self._diff))
        yield KeyFooter()


def _row(lesson: Lesson) -> Content:
    decision = lesson.decision
    line = f"{_MARKS[decision.status]} {one_line(decision.text, 300)}"
    return muted(line) if decision.status == "dismissed" else Content(line)
