"""The review: where a session struggled, what was tried, and what fixed it."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from msgspec.structs import replace
from textual import work
from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content
from textual.widgets import OptionList, Static

from cockpit.analysis.struggle.episodes import Problem
from cockpit.history.database import FILE_ERRORS
from cockpit.history.review.details import CLEAN, activity, facts
from cockpit.history.review.marks import Marks
from cockpit.history.review.reports import review_markdown
from cockpit.history.review.session import Review, review_latest
from cockpit.notes.note import Note
from cockpit.text.display import inert, one_line
from cockpit.widgets.common.footer import KeyFooter
from cockpit.widgets.common.keys import bind, page_keys
from cockpit.widgets.common.lines import MUTED
from cockpit.widgets.common.parts import Choices
from cockpit.widgets.common.screen import CockpitScreen
from cockpit.widgets.review.asking import NoteRequest
from cockpit.widgets.review.problem import Details, summary
from cockpit.widgets.review.timeline import TimelineView
from cockpit.workspace import Workspace

_ON_A_PROBLEM = ("note", "dismiss_problem", "dismiss_all", "open", "copy", "page")


class ReviewScreen(CockpitScreen[None]):
    CSS_PATH = "review.tcss"
    BINDINGS = [
        bind("review.note", "t,f2", "note", "Draft a trap note from the problem", "note"),
        bind("review.ask", "w,f3", "ask", "Have the agent write the note, or see it", "ask agent"),
        bind("review.dismiss", "d,delete", "dismiss_problem", "Mark it as seen", "dismiss"),
        bind("review.undo", "u,ctrl+z", "undo", "Take the last dismissal back", "undo"),
        bind("review.close", "escape,q", "dismiss", "Go back", "back"),
        bind("review.open", "enter", "open", "Open the transcript there", "open", priority=True),
        bind("review.dismiss_all", "a,f8", "dismiss_all", "Dismiss all", "dismiss all"),
        bind("review.copy", "y,f5", "copy", "Copy the review as Markdown", "copy"),
        *page_keys("review", "the details"),
    ]
    HELP = """
▂▅▇  The context, from the session's start to its end
▲  A compaction
1━━  Where problem 1 lay
✓  Resolved
!  Still open, or left unresolved
·  Minor: most likely ordinary work
-  Dismissed
"""

    def __init__(
        self, workspace: Workspace, agent: str, session_id: str, at: float | None = None
    ) -> None:
        """It opens at the problem that began at the time `at`."""
        super().__init__()
        self._at = at
        self._workspace, self._session = workspace, (agent, session_id)
        self._marks = Marks(workspace.paths, agent, session_id)
        self._review: Review | None = None

    @property
    def problem(self) -> Problem | None:
        """The one under the cursor."""
        at = self.query_one(OptionList).highlighted
        return self._review.problems[at] if self._review and at is not None else None

    def compose(self) -> ComposeResult:
        yield Static(Content.styled("Review", "bold"), id="heading")
        yield Static(id="tools")
        yield Static(id="activity")
        yield TimelineView()
        yield Static("Reading the session…", id="notice")
        with Container(id="found"):
            yield Choices()
            yield Details()
        yield KeyFooter()

    def on_mount(self) -> None:
        self._load()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        review = self._review
        if action == "ask":
            problem = self.problem if review else None
            return problem is not None and problem.major and problem.lead.resolved
        if action == "undo":
            return review is not None and len(review.waiting) < len(review.problems)
        return bool(review and review.problems) or action not in _ON_A_PROBLEM

    async def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if self._review:
            self.query_one(TimelineView).selected = event.option_index + 1
            self.refresh_bindings()
            problem = self._review.problems[event.option_index]
            await self.query_one(Details).explain(problem, self._review.cwd)

    def action_open(self) -> None:
        from cockpit.search.find_in_transcript import Spot
        from cockpit.widgets.transcript.screen import TranscriptScreen

        if self._review and (problem := self.problem):
            own = self._review.own_turns.get(problem.lead.key)
            position, hits = (own[1], [Spot(*own)]) if own else (problem.position, [])
            screen = TranscriptScreen(self._workspace, *self._session, position, hits=hits)
            self.app.push_screen(screen)

    def action_note(self) -> None:
        from cockpit.widgets.notes.editor import DraftScreen

        async def settle(saved: object) -> None:
            if saved:
                await self.action_dismiss_problem()

        if problem := self.problem:
            self.app.push_screen(DraftScreen(self._workspace, *self._session, problem.lead), settle)

    async def action_ask(self) -> None:
        if not (self._review and (problem := self.problem)):
            return
        request = NoteRequest(self.cockpit, self._review, problem)

        async def settle(kept: object) -> None:
            if kept:
                await self._change_marks(lambda: self._marks.dismiss([problem]))

        def offer(note: Note) -> None:
            if self in self.app.screen_stack[-1:]:
                request.show(note, settle)
            else:
                self.cockpit.say("The agent wrote the note. It waits in the session's review.")

        if note := await asyncio.to_thread(request.answer):
            offer(note)
        else:
            request.send(offer)

    def action_copy(self) -> None:
        if self._review:
            self.cockpit.copy(review_markdown(self._review), "the review")

    def action_page(self, direction: int) -> None:
        self.query_one(Details).turn(direction)

    async def action_dismiss_problem(self) -> None:
        if problem := self.problem:
            await self._change_marks(lambda: self._marks.dismiss([problem]))

    async def action_dismiss_all(self) -> None:
        if review := self._review:
            await self._change_marks(lambda: self._marks.dismiss(review.problems))

    async def action_undo(self) -> None:
        await self._change_marks(self._marks.undo)

    async def _change_marks(self, change: Callable[[], object]) -> None:
        if not (before := self._review):
            return
        try:
            await asyncio.to_thread(change)
        except FILE_ERRORS as error:
            self.cockpit.say(f"Not saved: {error}.", problem=True)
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
        except FILE_ERRORS as error:
            self.query_one("#notice", Static).update(Content(inert(f"No review: {error}.")))
        else:
            wanted = [x for x in review.problems if self._at and x.lead.time == self._at]
            written = await asyncio.to_thread(self._written, review)
            order = wanted + written + review.to_review + review.waiting + review.problems
            self._show(review, next(iter(order), None))
            if written and self.problem == written[0]:
                key = self.cockpit.key_for("review.ask")
                self.cockpit.say(f"The agent wrote a note on this. {key} shows it.")

    def _written(self, review: Review) -> list[Problem]:
        """Those that still wait, though the agent has written their note."""
        solved = [problem for problem in review.to_review if problem.lead.resolved]
        return [x for x in solved if NoteRequest(self.cockpit, review, x).answer()]

    def _show(self, review: Review, cursor: Problem | None) -> None:
        self._review = self.query_one(TimelineView).review = review
        self.query_one("#heading", Static).update(_heading(review))
        tools, *rest = activity(review) or [""]
        self.query_one("#tools", Static).update(Content(tools))
        self.query_one("#activity", Static).update(Content(" · ".join(rest)))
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
    left = f"{len(review.to_review)} to review" if review.to_review else "All reviewed"
    has_major = any(problem.major for problem in review.problems)
    return Content.assemble(
        (left, "bold $text-accent") if has_major else ("Review", "bold"),
        (" · ", MUTED),
        one_line(review.title),
        (f"\n{facts(review)}", MUTED),
    )
