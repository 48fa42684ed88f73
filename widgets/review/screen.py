"""The review: where a session struggled, what was tried, and what fixed it."""

from __future__ import annotations

import asyncio
import sqlite3
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from msgspec.structs import replace
from textual import work
from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content
from textual.screen import Screen
from textual.widgets import OptionList, Static

from cockpit.errors import CockpitError
from cockpit.review.details import CLEAN, facts
from cockpit.review.marks import Marks
from cockpit.review.reports import review_markdown
from cockpit.review.session import Review, review_latest
from cockpit.struggle.episodes import Problem
from cockpit.text.display import inert, one_line
from cockpit.widgets.footer import KeyFooter
from cockpit.widgets.keys import bind
from cockpit.widgets.panes.lines import MUTED
from cockpit.widgets.review.problem import Details, summary
from cockpit.widgets.review.timeline import TimelineView
from cockpit.workspace import Workspace

if TYPE_CHECKING:
    from cockpit.widgets.app import CockpitApp

_ON_A_PROBLEM = ("note", "dismiss_problem", "dismiss_all", "open", "copy", "move", "page")


class ReviewScreen(Screen[None]):
    CSS_PATH = "review.tcss"
    BINDINGS = [
        bind("review.note", "t,f2", "note", "note", tooltip="Draft a trap note from the problem"),
        bind("review.dismiss", "d,delete", "dismiss_problem", "dismiss", tooltip="Mark it as seen"),
        bind("review.undo", "u,ctrl+z", "undo", "undo", tooltip="Take the last dismissal back"),
        bind("review.close", "escape,q", "dismiss", "back"),
        bind(
            "review.open",
            "enter",
            "open",
            "open",
            tooltip="Open the transcript there",
            priority=True,
        ),
        bind("review.dismiss_all", "a,f8", "dismiss_all", "dismiss all"),
        bind("review.copy", "y,f5", "copy", "copy", tooltip="Copy the review as Markdown"),
        bind("review.next", "j,ctrl+down", "move(1)", "next problem", show=False),
        bind("review.previous", "k,ctrl+up", "move(-1)", "previous problem", show=False),
        bind(
            "review.page_down",
            "space,pagedown",
            "page(1)",
            "scroll the details down",
            show=False,
            priority=True,
        ),
        bind(
            "review.page_up",
            "b,pageup",
            "page(-1)",
            "scroll the details up",
            show=False,
            priority=True,
        ),
    ]
    HELP = """
▂▅▇  The context, from the session's start to its end
▲  A compaction
1━━  Where problem 1 lay
✓  Resolved
!  Still open, or left unresolved
-  Dismissed
"""

    def __init__(self, workspace: Workspace, agent: str, session_id: str) -> None:
        super().__init__()
        self._workspace, self._session = workspace, (agent, session_id)
        self._marks = Marks(workspace.paths, agent, session_id)
        self._review: Review | None = None

    @property
    def cockpit(self) -> CockpitApp:
        return cast("CockpitApp", self.app)

    @property
    def problem(self) -> Problem | None:
        """The one under the cursor."""
        at = self.query_one(OptionList).highlighted
        return self._review.problems[at] if self._review and at is not None else None

    def compose(self) -> ComposeResult:
        yield Static(Content.styled("Review", "bold"), id="heading")
        yield TimelineView()
        yield Static("Reading the session…", id="notice")
        with Container(id="found"):
            yield OptionList()
            yield Details()
        yield KeyFooter()

    def on_mount(self) -> None:
        self._load()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        has_problems = bool(self._review and self._review.problems)
        return has_problems or action not in (*_ON_A_PROBLEM, "undo")

    async def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if self._review:
            self.query_one(TimelineView).selected = event.option_index + 1
            problem = self._review.problems[event.option_index]
            await self.query_one(Details).explain(problem, self._review.cwd)

    def action_open(self) -> None:
        from cockpit.widgets.transcript.screen import TranscriptScreen

        if problem := self.problem:
            self.app.push_screen(
                TranscriptScreen(self._workspace, *self._session, problem.position)
            )

    def action_note(self) -> None:
        from cockpit.widgets.notes.editor import DraftScreen

        if problem := self.problem:
            self.app.push_screen(DraftScreen(self._workspace, *self._session, problem.lead))

    def action_copy(self) -> None:
        if self._review:
            self.cockpit.copy(review_markdown(self._review), "Copied the review as Markdown.")

    def action_move(self, by: int) -> None:
        options = self.query_one(OptionList)
        options.highlighted = max(0, (options.highlighted or 0) + by)

    def action_page(self, by: int) -> None:
        details = self.query_one(Details)
        details.scroll_relative(y=by * max(1, details.size.height - 1), animate=False)

    async def action_dismiss_problem(self) -> None:
        if problem := self.problem:
            await self._change_marks(lambda: self._marks.dismiss([problem]))

    async def action_dismiss_all(self) -> None:
        if review := self._review:
            await self._change_marks(lambda: self._marks.dismiss(review.problems))

    async def action_undo(self) -> None:
        def undo() -> None:
            if not self._marks.undo():
                self.cockpit.say("Nothing is dismissed.")

        await self._change_marks(undo)

    async def _change_marks(self, change: Callable[[], None]) -> None:
        if not (before := self._review):
            return
        try:
            await asyncio.to_thread(change)
        except (CockpitError, OSError) as error:
            self.cockpit.say(f"Not saved: {error}", problem=True)
            return
        waiting = await asyncio.to_thread(self._marks.waiting, before.problems)
        restored = [problem for problem in waiting if problem not in before.waiting]
        here = self.query_one(OptionList).highlighted or 0
        ahead = [problem for problem in before.problems[here:] if problem in waiting]
        self._show(
            replace(before, waiting=waiting),
            [*restored, *ahead, *waiting, before.problems[here]][0],
        )
        self.cockpit.look_again()

    @work
    async def _load(self) -> None:
        try:
            review = await asyncio.to_thread(review_latest, self._workspace, *self._session)
        except (CockpitError, OSError, sqlite3.Error) as error:
            self.query_one("#notice", Static).update(Content(inert(f"No review: {error}.")))
        else:
            self._show(review, next(iter(review.waiting or review.problems), None))

    def _show(self, review: Review, cursor: Problem | None) -> None:
        self._review = self.query_one(TimelineView).review = review
        self.query_one("#heading", Static).update(_heading(review))
        self.query_one("#notice", Static).update(CLEAN)
        self.query_one("#notice").display = cursor is None
        self.query_one("#found").display = cursor is not None
        if cursor:
            options = self.query_one(OptionList).set_options(
                summary(number, problem, is_dismissed=problem not in review.waiting)
                for number, problem in review.numbered.items()
            )
            options.highlighted = review.problems.index(cursor)
            options.focus()
        self.refresh_bindings()


def _heading(review: Review) -> Content:
    left = f"{len(review.waiting)} to review" if review.waiting else "all reviewed"
    return Content.assemble(
        ("Review ", "bold"),
        (f"{left} " if review.problems else "", "$text-accent"),
        one_line(review.title),
        (f"\n{facts(review)}", MUTED),
    )
