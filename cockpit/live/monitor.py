"""Polls every source of news, and yields a snapshot whenever something has changed."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from itertools import groupby
from threading import Lock

from msgspec.structs import replace

from cockpit.analysis.struggle.episodes import problems
from cockpit.analysis.tally import Tally
from cockpit.history.discovery import is_excluded
from cockpit.history.review.marks import to_review
from cockpit.live.archived import Archived
from cockpit.live.following import Followed, Following
from cockpit.live.presence import SessionKey
from cockpit.live.problems import open_troubles
from cockpit.live.snapshot import SessionView, Snapshot, Team
from cockpit.live.status import Running, StatusBoard
from cockpit.live.transcript import Transcript
from cockpit.live.views import from_home, view_of, view_without_transcript
from cockpit.projects import project_of
from cockpit.workspace import Workspace

POLL_SECONDS = 0.25
_WIDE_SECONDS = 1  # between looks at the files that are recent but not active
_THOROUGH_SECONDS = 15  # between looks at what only the passing of time changes
_FEWEST_LISTED = 3
_ORDER = ("waiting", "stuck", "working", "idle", "unknown", "ended")


class Monitor:
    """Any thread may poll it. `clock` gives the time that sessions' ages are taken from."""

    def __init__(self, workspace: Workspace, clock: Callable[[], float] = time.time) -> None:
        self._workspace, self._clock = workspace, clock
        self._board = StatusBoard(workspace)
        self._following = Following(workspace)
        self._archived = Archived(workspace.paths)
        self._running = self._find_running()
        self._growth: dict[SessionKey, tuple[int, float]] = {}
        self._active: list[SessionKey] = []
        self._last_wide = self._last_thorough = float("-inf")
        self._lock = Lock()
        self._snapshot = Snapshot(loading=True)

    def poll(self, *, thorough: bool = False) -> Snapshot:
        """The same object as last time if nothing changed. `thorough` trusts no earlier look."""
        with self._lock:
            if self._gather(thorough) and (snapshot := self._take_snapshot()) != self._snapshot:
                self._snapshot = snapshot
            return self._snapshot

    def close(self) -> None:
        """Gives up the large transcript that is being read, so that Python can end."""
        self._following.is_closed = True

    def _gather(self, thorough: bool) -> bool:
        tick = time.monotonic()
        if thorough := thorough or tick - self._last_thorough >= _THOROUGH_SECONDS:
            self._last_thorough = tick
        if wide := thorough or tick - self._last_wide >= _WIDE_SECONDS:
            self._last_wide = tick
        signs = self._board.signs
        changed = signs.refresh(thorough=thorough) | (
            wide and signs.notice_deaths(thorough=thorough)
        )
        if changed:
            self._running = self._find_running()
            for session in self._running:
                if (session.agent, session.id) not in self._following.sessions:
                    self._following.stores[session.agent].expect_new_file()
        changed |= self._following.poll(self._running, self._active, wide=wide)
        return (wide and self._archived.refresh()) or changed or thorough

    def _find_running(self) -> list[Running]:
        return [
            session
            for session in self._board.running()
            if not is_excluded(self._workspace, session.cwd, project_of(session.cwd))
        ]

    def _take_snapshot(self) -> Snapshot:
        now, following = self._clock(), self._following
        sessions = following.sessions.values()
        views = [self._view(s, now) for s in sessions if not self._is_forgotten(s.main)]
        for session in self._running:
            if (session.agent, session.id) not in following.sessions:
                status = self._board.status(session.agent, session.id, Tally(), now=now)
                views.append(view_without_transcript(session, status, following.is_loading))
        listed = sorted(self._worth_listing(views, now), key=_urgency)
        self._active = [view.key for view in listed]
        roots = () if listed else (r for store in following.stores.values() for r in store.roots)
        return Snapshot(
            sessions=tuple(listed),
            teams=tuple(_teams(listed)),
            loading=following.is_loading,
            looked_in=tuple(from_home(root, self._workspace) for root in roots),
            problems=tuple(from_home(problem, self._workspace) for problem in following.problems),
        )

    def _is_forgotten(self, main: Transcript) -> bool:
        started, updated = (
            t or main.source.modified for t in (main.tally.started, main.tally.updated)
        )
        return self._archived.is_forgotten(main.info.id, main.project, started, updated)

    def _view(self, session: Followed, now: float) -> SessionView:
        main = session.main
        appended, grew_at = self._growth.get(main.identity, (0, 0))
        if main.appended != appended:
            self._growth[main.identity] = _, grew_at = main.appended, now
        modified, is_teammate = main.source.modified, bool(main.info.name)
        status = self._board.status(
            *main.identity, main.tally, modified, now, grew_at, is_teammate=is_teammate
        )
        context = self._board.context(*main.identity, main.info.cwd, main.tally)
        found, paths = problems(main.analysis.struggle.episodes), self._workspace.paths
        return replace(
            view_of(self._workspace, session, status, context),
            troubles=open_troubles(main, found, self._archived, has_ended=status.state == "ended"),
            struggles=len(found),
            to_review=0 if status.is_running else to_review(paths, *main.identity, found),
        )

    def _worth_listing(self, views: list[SessionView], now: float) -> Iterator[SessionView]:
        settings = self._workspace.settings.app
        for rank, view in enumerate(sorted(views, key=lambda view: -view.updated)):
            age = now - max(view.updated, view.status.since or 0)
            is_recent = rank < _FEWEST_LISTED or age < settings.recent_hours * 3600
            is_unreviewed = view.to_review and age < settings.review_days * 86400
            if view.status.is_running or is_recent or is_unreviewed:
                yield view


def _urgency(view: SessionView) -> tuple[int, float, str]:
    """Within a state, by when it began: rows do not trade places at each new line."""
    state = "stuck" if view.stuck and view.status.state != "waiting" else view.status.state
    return _ORDER.index(state), -(view.status.since or view.updated), view.id


def _teams(views: list[SessionView]) -> Iterator[Team]:
    members = sorted((view for view in views if view.status.team), key=lambda v: v.status.team)
    for name, group in groupby(members, key=lambda view: view.status.team):
        team = list(group)
        calls = sum(use.calls for view in team for use in view.tools.main)
        yield Team(name, len(team), calls, sum(view.struggles for view in team))
