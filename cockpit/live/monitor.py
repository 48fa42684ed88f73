"""Polls every source of news, and yields a snapshot whenever something has changed."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from threading import Lock

from msgspec.structs import replace

from cockpit.analysis.tally import Tally
from cockpit.history.review.marks import to_review
from cockpit.live.archived import Archived
from cockpit.live.following import Following
from cockpit.live.presence import SessionKey
from cockpit.live.roster import Seating, clashes, told_apart
from cockpit.live.snapshot import SessionView, Snapshot
from cockpit.live.status import Running, Status, StatusBoard, last_active
from cockpit.live.transcript import Transcript
from cockpit.live.views import Views, shown
from cockpit.model import Quota
from cockpit.projects import from_home
from cockpit.workspace import Workspace

POLL_SECONDS = 0.25
_WIDE_SECONDS = 1  # between looks at the files that are recent but not active
_THOROUGH_SECONDS = 15  # between looks at what only the passing of time changes
_FEWEST_LISTED = 3


class Monitor:
    """Takes snapshots, from any thread. `clock` gives the time that ages are taken from."""

    def __init__(self, workspace: Workspace, clock: Callable[[], float] = time.time) -> None:
        self._workspace, self._clock = workspace, clock
        self._board = StatusBoard(workspace)
        self._following = Following(workspace)
        self._archived = Archived(workspace.paths)
        self._views = Views(workspace, self._archived)
        self._seating = Seating()
        self._running = self._find_running()
        self._growth: dict[SessionKey, tuple[int, float]] = {}
        self._active: list[SessionKey] = []
        self._last_wide = self._last_thorough = float("-inf")
        self._lock = Lock()
        self._snapshot = Snapshot(loading=True)

    def poll(self, *, thorough: bool = False) -> Snapshot:
        """A snapshot: the same object if nothing changed. `thorough` trusts no earlier look."""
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
        liveness = self._board.liveness
        states = liveness.states
        changed = liveness.refresh(thorough=thorough) | (
            wide and liveness.notice_deaths(thorough=thorough)
        )
        if changed:
            self._running = self._find_running()
            # The hook also speaks for sessions whose process is not known, as in a sandbox.
            heard = {key for key, state in liveness.states.items() if state is not states.get(key)}
            running = {(session.agent, session.id) for session in self._running}
            for agent, _ in (heard | running) - self._following.known:
                self._following.stores[agent].expect_new_file()
        changed |= self._following.poll(self._running, self._active, wide=wide)
        return (wide and self._archived.refresh()) or changed or thorough

    def _find_running(self) -> list[Running]:
        return [
            session
            for session in self._board.running()
            if not self._workspace.excludes(session.cwd)
        ]

    def _take_snapshot(self) -> Snapshot:
        now, following, home = self._clock(), self._following, self._workspace.places.home
        views = list(self._worth_listing(now))
        for session in self._running:
            if (session.agent, session.id) not in following.known:
                status = self._board.status(session.agent, session.id, Tally(), now=now)
                views.append(self._views.without_transcript(session, status, following.is_loading))
        states = self._board.liveness.states
        views = [self._views.with_hook(view, states.get(view.key)) for view in views]
        listed = self._seating.order(told_apart(views), now, anew=self._snapshot.loading)
        self._active = [view.key for view in listed]
        return Snapshot(
            sessions=tuple(listed),
            quotas=self._quotas(now),
            clashes=clashes(listed),
            loading=following.is_loading,
            absent=tuple(agent for agent, store in following.stores.items() if not store.sources),
            problems=tuple(shown(from_home(problem, home)) for problem in following.problems),
        )

    def _worth_listing(self, now: float) -> Iterator[SessionView]:
        settings, paths = self._workspace.settings.app, self._workspace.paths
        kept = [s for s in self._following.sessions.values() if not self._is_forgotten(s.main)]
        dated = [(last_active(s.main.tally, s.main.source.modified, now), s) for s in kept]
        for rank, (updated, session) in enumerate(sorted(dated, key=lambda pair: -pair[0])):
            main, status = session.main, self._status(session.main, now)
            family = () if status.is_running else (main, *session.subagents)
            problems = [problem for one in family for problem in one.analysis.struggle.problems]
            unreviewed = to_review(paths, *main.identity, problems)
            age = now - max(updated, status.since or 0)
            is_recent = rank < _FEWEST_LISTED or age < settings.recent_hours * 3600
            is_unreviewed = unreviewed and age < settings.review_days * 86400
            if status.is_running or is_recent or is_unreviewed:
                context = self._board.context(*main.identity, main.info.cwd, main.tally)
                yield replace(self._views.of(session, status, context, now), to_review=unreviewed)

    def _is_forgotten(self, main: Transcript) -> bool:
        started, updated = (
            t or main.source.modified for t in (main.tally.started, main.tally.updated)
        )
        return self._archived.is_forgotten(main.info.id, main.project, started, updated)

    def _status(self, main: Transcript, now: float) -> Status:
        appended, grew_at = self._growth.get(main.identity, (0, 0))
        if main.appended != appended:
            self._growth[main.identity] = _, grew_at = main.appended, now
        modified, is_teammate = main.source.modified, bool(main.info.name)
        return self._board.status(
            *main.identity, main.tally, modified, now, grew_at, is_teammate=is_teammate
        )

    def _quotas(self, now: float) -> dict[str, tuple[Quota, ...]]:
        """Each agent's latest report, less the windows that have been reset since."""
        mains = (session.main for session in self._following.sessions.values())
        reports = [(m.tally.updated or 0, m.source.agent, m.tally.quotas) for m in mains]
        for state in self._board.liveness.states.values():
            told = (Quota(int(x[0]), x[1], x[2] or None) for x in state.quotas if len(x) == 3)
            reports.append((state.updated or 0, state.agent, tuple(told)))
        reports.sort(key=lambda report: report[0])
        standing = {
            agent: tuple(q for q in quotas if (q.resets or when + 60 * q.minutes) > now)
            for when, agent, quotas in reports
            if quotas
        }
        return {agent: standing[agent] for agent in sorted(standing) if standing[agent]}
