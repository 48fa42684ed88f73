"""The transcript screen: one session, open at a match or at a position."""

from __future__ import annotations

import time
from collections.abc import Sequence
from functools import partial

from textual import work
from textual.app import ComposeResult
from textual.content import Content
from textual.worker import get_current_worker

from cockpit.history.archive import Archive, Session
from cockpit.history.background import IndexStatus
from cockpit.history.database import FILE_ERRORS
from cockpit.history.reader import Changes, Family, Pages, position_at
from cockpit.search.find_in_transcript import Matcher, Spot, find_matches, step
from cockpit.text.display import day, one_line, plural
from cockpit.text.events import text_of
from cockpit.widgets.common.dialogs import LineDialog
from cockpit.widgets.common.footer import KeyFooter
from cockpit.widgets.common.lines import BLANK, muted, spread
from cockpit.widgets.common.parts import Caption
from cockpit.widgets.common.screen import CockpitScreen
from cockpit.widgets.transcript.actions import Place, SessionActions
from cockpit.widgets.transcript.captions import (
    FORGOTTEN,
    match_count,
    origin,
    title,
    why_behind,
    why_unreadable,
)
from cockpit.widgets.transcript.files import FilesScreen
from cockpit.widgets.transcript.keys import BINDINGS, HELP
from cockpit.widgets.transcript.view import TranscriptView
from cockpit.workspace import Workspace

_ROOMY = 44  # columns
_LOOK_SECONDS = 0.5  # for what other processes did to the archive
_CATCH_UP_SECONDS = 3  # between catch-ups with a live session


class TranscriptScreen(CockpitScreen[None]):
    AUTO_FOCUS = ""
    BINDINGS = BINDINGS
    HELP = HELP
    DEFAULT_CSS = """
    TranscriptScreen #heading { padding: 0 1; background: $surface; text-wrap: nowrap; }
    TranscriptScreen #notice { padding: 0 1; color: $text-warning; }
    """

    def __init__(
        self,
        workspace: Workspace,
        agent: str,
        session_id: str,
        position: int = 0,
        *,
        matcher: Matcher | None = None,
        hits: Sequence[Spot] = (),
        subagent: str = "",
    ) -> None:
        """With a search's `hits`, `position` is in the transcript of the first.

        With a `subagent`, it is in that one's, where -1 stands for the end.
        """
        super().__init__()
        self._archive = Archive(workspace.paths)
        self._changes = Changes(self._archive)
        self._key, self._subagent = (agent, session_id), subagent
        self._matcher, self._hits = matcher or Matcher(), hits
        self._view = TranscriptView()
        self._family: Family | None = None
        self._shown: Session | None = None
        self._awaited: int | None = position  # until the archive has it, or the person moves
        self._was_shown = self._has_asked_for_repair = False
        self._offers: list[bool] = []
        self._index = IndexStatus()  # as last drawn
        self._problem = ""
        self._matches: list[Spot] | None = None  # None until they are all known
        self._owed_step = 0
        self._asked: tuple[float, int] | None = None  # the last catch-up: when, for how many events

    @property
    def _spot(self) -> Spot:
        return Spot(self._shown.transcript if self._shown else 0, self._view.position)

    @property
    def _is_in_subagent(self) -> bool:
        return bool(self._family and self._shown and self._shown != self._family.session)

    def compose(self) -> ComposeResult:
        yield Caption(id="heading")
        yield Caption(id="notice")
        yield self._view
        yield KeyFooter()

    def on_mount(self) -> None:
        self.set_interval(_LOOK_SECONDS, self._keep_up)
        self._look()

    def on_resize(self) -> None:
        self._draw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "step":
            return bool(self._shown and self._matcher.text)
        if action == "parent":
            return self._is_in_subagent
        if action == "fold":
            return self._view.can_fold
        return self._shown is not None or action not in ("use", "copy", "find", "talk", "files")

    # Following the archive

    def _keep_up(self) -> None:
        if not self.is_current:
            return
        if self._changes.have_come():
            self._look()
        elif self._index != self.cockpit.indexer.status:  # the app is silent about a repeated end
            self.on_index_changed()
        elif self._family:
            self._catch_up_if_behind()

    def on_index_changed(self) -> None:
        if self.cockpit.indexer.status.running:
            self._draw()
        else:
            self._look()

    @work(thread=True, exclusive=True, group="look")
    def _look(self) -> None:
        try:
            news = partial(self._take_if_new, Family.load(self._archive, *self._key))
        except FILE_ERRORS as error:
            news = partial(self._fail, str(error))
        if not get_current_worker().is_cancelled:
            self.call_later(news)

    def _take_if_new(self, family: Family | None) -> None:
        if family != self._family or self._problem:
            self._problem = ""
            self._take(family)
        self._catch_up_if_behind()
        self._draw()

    def _take(self, family: Family | None) -> None:
        before, self._family = self._shown, family
        if family is None:
            self._shown = None
            self._view.show((), 0, Matcher())
            return
        if before is None and self._subagent:
            own = [one for one in family.members if one.subagent == self._subagent]
            if not own:  # it is yet to be taken in
                return
            if (self._awaited or 0) < 0:
                self._awaited = own[0].length - 1
            self._open(own[0].transcript, self._awaited or 0)
        elif before is None:
            self._open(self._hits[0].transcript if self._hits else 0, self._awaited or 0)
        else:
            self._renew(family.member(before.transcript))
        if self._shown and self._awaited is not None:
            self._view.go_to(self._awaited)
            self._awaited = self._awaited if self._awaited >= self._shown.length else None
        self._was_shown = True
        self._scan(family, self._matcher)

    def _open(self, transcript: int, position: int) -> None:
        assert self._family
        self._shown = shown = self._family.member(transcript)
        self._view.show(
            Pages(self._archive, shown.transcript, shown.length), position, self._matcher, shown.cwd
        )

    def _renew(self, shown: Session) -> None:
        follows = self._view.is_at_end and not self._matcher.text
        self._shown = shown
        if not self._view.renew(Pages(self._archive, shown.transcript, shown.length)):
            self.cockpit.say("The transcript was rewritten. This is how it reads now.")
        if follows:
            self._view.go_to_edge(1)

    def _catch_up_if_behind(self) -> None:
        """Indexes at the start, and as a live session grows while its end is wanted."""
        live = self.cockpit.snapshot.find(self._key)
        length = live.events if live else 0
        is_behind = live and self._family and length != self._family.session.length
        if self._awaited is None and not (is_behind and (not self._asked or self._view.is_at_end)):
            return
        when, asked_for = self._asked or (-_CATCH_UP_SECONDS, -1)
        if length != asked_for and time.monotonic() - when >= _CATCH_UP_SECONDS:
            self._asked = time.monotonic(), length
            self.cockpit.indexer.start()

    def _fail(self, problem: str) -> None:
        if not self._has_asked_for_repair:
            self._has_asked_for_repair = True
            self.cockpit.indexer.start()
        self._problem = problem
        self._draw()

    def on_transcript_view_unreadable(self, message: TranscriptView.Unreadable) -> None:
        self._fail(message.reason)

    # Matches

    @work(thread=True, exclusive=True, group="scan")
    def _scan(self, family: Family, matcher: Matcher) -> None:
        worker, matches = get_current_worker(), []
        if matcher.text:
            try:
                archive = Archive(self._archive.paths)  # its own, so that drawing never waits
                matches = find_matches(
                    archive, family, matcher, self._hits, lambda: worker.is_cancelled
                )
            except FILE_ERRORS as error:
                self.call_later(self._fail, str(error))
        if not worker.is_cancelled:
            self.call_later(self._take_matches, matcher, matches)

    def _take_matches(self, matcher: Matcher, matches: list[Spot]) -> None:
        if matcher is self._matcher:
            self._matches = matches
            owed, self._owed_step = self._owed_step, 0
            if owed:
                self._step(owed)
            self._draw()

    def action_step(self, direction: int) -> None:
        self._awaited = None
        if self._view.go_to_unseen_match(direction):
            return
        if self._matches is None:
            self._owed_step = direction
        else:
            self._step(direction)

    def _step(self, direction: int) -> None:
        if not (self._family and self._matches):
            self.cockpit.say(f"This session has no “{one_line(self._matcher.text, 60)}”.")
            return
        self._go_to(step(self._family, self._matches, self._spot, direction))

    def _go_to(self, spot: Spot | None) -> None:
        if spot and self._family:
            self._awaited = None
            if spot.transcript != self._spot.transcript:
                self._open(spot.transcript, spot.position)
            self._view.reveal(spot.position)

    def action_find(self) -> None:
        def find(text: str | None) -> None:
            if text is not None and self._family:
                self._matcher, self._hits, self._matches = Matcher.of_text(text), (), None
                self._awaited, self._owed_step = None, int(bool(text))
                self._view.highlight(self._matcher)
                self._scan(self._family, self._matcher)

        self.app.push_screen(LineDialog("Find in this session", self._matcher.text), find)

    # Drawing

    def on_transcript_view_moved(self) -> None:
        self._draw()

    def _draw(self) -> None:
        self._index = self.cockpit.indexer.status
        heading, notice = self.query(Caption)
        for caption, text in ((heading, self._heading()), (notice, Content(self._notice()))):
            caption.display = bool(text)
            caption.show(text)
        offers = [self.check_action(action, ()) for action in ("step", "parent", "fold", "use")]
        if offers != self._offers:
            self._offers = offers
            self.refresh_bindings()

    def _heading(self) -> Content:
        if not (self._family and self._shown):
            return BLANK
        session, event, width = self._family.session, self._view.event, self.size.width - 2
        share = 100 if self._view.is_at_end else 100 * self._view.position // self._shown.length
        name = title(session, self._shown)
        facts = muted(f"{day((event and event.time) or session.updated)} · {origin(session)}")
        count = match_count(self._matches, self._spot, is_short=width < _ROOMY)
        view = "talk only · " if self._view.only_talk else ""
        lines = (name, muted(f"{view}{share}%")), (facts, count if self._matcher.text else BLANK)
        return Content("\n").join(spread(*line, width) for line in lines)

    def _notice(self) -> str:
        if self._problem:
            return why_unreadable(self._problem, self._index)
        if self._shown is None and self._was_shown:
            return FORGOTTEN
        is_waiting = self._awaited is not None and self._asked is not None
        return why_behind(self._index, has_some=self._shown is not None) if is_waiting else ""

    # What the person asks for

    def action_move(self, how: str, direction: int) -> None:
        view = self._view
        if self._shown:
            self._awaited = None
        moves = {
            "event": view.move,
            "page": view.scroll_page,
            "prompt": view.go_to_prompt,
            "end": view.go_to_edge,
        }
        moves[how](direction)

    def action_fold(self) -> None:
        self._view.toggle_fold()

    def action_talk(self) -> None:
        self._view.toggle_talk()

    def action_files(self) -> None:
        if self._family:
            self.app.push_screen(FilesScreen(self._family), self._go_to)

    def action_parent(self) -> None:
        if self._family and self._shown:
            session = self._family.session
            try:
                position = position_at(
                    Pages(self._archive, session.transcript, session.length), self._shown.started
                )
            except FILE_ERRORS as error:
                self._fail(str(error))
            else:
                self._open(session.transcript, position)

    def action_copy(self) -> None:
        if (event := self._view.event) and (text := text_of(event)):
            self.cockpit.copy(text, plural(len(text.splitlines()), "line"))
        else:
            self.cockpit.say("There is no text under the cursor.")

    def action_use(self, how: str) -> None:
        if self._family:
            place = Place(self._family.session, self._spot, self._matcher)
            getattr(SessionActions(self.cockpit, self._archive), how)(place)
