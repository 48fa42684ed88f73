"""Each session's state and context, light enough to ask of thousands.

The agent's own list is believed first, then the hook's state file, and last the transcript's age.
"""

from __future__ import annotations

import time
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from cockpit.analysis.context import Context
from cockpit.analysis.tally import Tally
from cockpit.live.presence import Signs
from cockpit.parsers.base import Presence
from cockpit.state.sessions import State
from cockpit.workspace import Workspace

SessionState = Literal["waiting", "working", "idle", "ended", "unknown"]
RUNNING: frozenset[SessionState] = frozenset({"waiting", "working", "idle"})

# Seconds of silence in a transcript, for a session whose process is not known.
_REPLY_IS_FINAL = 30
_WORK_HAS_STOPPED = 600
_MAY_BE_CLOSED = 3600
_SURELY_CLOSED = 86400
_UNLISTED_GRACE = 120  # an agent in a container writes transcripts, but its list does not hold it
_WRITE_LAG = 2  # between a hook's event and the transcript lines that belong to it


class Status(Struct, frozen=True):
    state: SessionState
    since: float | None = None
    waiting_for: str = ""  # in the agent's words, such as "permission prompt"
    pid: int | None = None  # only while the process is known to run
    pane: str = ""  # with the socket, where the hook last saw it
    tmux_socket: str = ""
    team: str = ""

    @property
    def is_running(self) -> bool:
        return self.state in RUNNING


class Running(Struct, frozen=True):
    """A session whose process runs. It may have no transcript yet."""

    agent: str
    id: str
    cwd: str
    title: str
    started: float | None
    transcript: str = ""


class StatusBoard:
    """Reads the state files and presence once, when it is made."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.signs = Signs(workspace)

    def status(
        self,
        agent: str,
        session_id: str,
        tally: Tally,
        modified: float | None = None,
        now: float | None = None,
        grew_at: float = 0,
    ) -> Status:
        """`modified` is the transcript's time, which counts where its events carry none.

        `grew_at` is when the caller saw it grow, which counts even if its clock is behind ours.
        """
        now = time.time() if now is None else now
        state = self.signs.states.get((agent, session_id))
        presence = self.signs.presence.get((agent, session_id))
        last = tally.updated or modified or 0
        if presence and self._is_present(agent, presence):
            status = replace(_by_presence(presence, state, tally, last, now), pid=presence.pid)
        elif ended := self._end(agent, state, presence, tally, last):
            status = Status("ended", ended)
        elif state and state.pid and self._has_process(state):
            status = replace(_by_hook(state, tally, last, now), pid=state.pid)
        else:
            status = self._by_age(agent, state, tally, max(last, grew_at), now)
        if state is None:
            return status
        return replace(status, pane=state.pane, tmux_socket=state.tmux_socket, team=state.team)

    def context(self, agent: str, session_id: str, cwd: str, tally: Tally) -> Context | None:
        state = self.signs.states.get((agent, session_id))
        reported = state.reported if state else None
        return self._workspace.context(agent, tally.usage, cwd, reported)

    def running(self) -> list[Running]:
        """Those with a conversation and those without, in no order."""
        found = {
            key: Running(*key, state.cwd, "", state.started, state.transcript)
            for key, state in self.signs.states.items()
            if self._has_process(state) and not self._end(key[0], state, None, Tally(), 0)
        }
        for key, entry in self.signs.presence.items():
            if self._is_present(key[0], entry):
                transcript = found[key].transcript if key in found else ""
                found[key] = Running(*key, entry.cwd, entry.title, entry.started, transcript)
        return list(found.values())

    def _is_present(self, agent: str, presence: Presence) -> bool:
        return self.signs.is_alive(agent, presence.pid, presence.started or presence.since)

    def _has_process(self, state: State) -> bool:
        if not state.pid or state.ended:
            return False
        return self.signs.is_alive(state.agent, state.pid, state.started or state.updated)

    def _end(
        self, agent: str, state: State | None, presence: Presence | None, tally: Tally, last: float
    ) -> float | None:
        """When it ended, if that is certain and its transcript has not gone on since."""
        if state and state.ended:
            return state.ended if last <= state.ended + _WRITE_LAG else None
        if state and state.pid:
            latest = max(last, state.updated or 0, state.started or 0)
            if state.updated and last > state.updated + _REPLY_IS_FINAL:
                return None  # resumed without the hook, if its process is gone
            is_busy = state.waiting or tally.activity == "working" or state.idle is None
            was_left = not is_busy and self.signs.moved_on(state.pid, latest)
            return latest if was_left or not self._has_process(state) else None
        return max(last, presence.since or 0) if presence else None

    def _by_age(
        self, agent: str, state: State | None, tally: Tally, last: float, now: float
    ) -> Status:
        state = state if state and not state.ended else None
        last_sign = max(last, state.updated or 0) if state else last
        status = _by_hook(state, tally, last, now) if state else _by_events(tally, last, now)
        silence = now - last_sign
        if agent in self.signs.self_listing and not state:
            is_active = status.state == "working" and silence < _UNLISTED_GRACE
            return status if is_active else Status("ended", last_sign or None)
        if silence >= _SURELY_CLOSED:
            return Status("ended", last_sign or None)
        if silence >= (_WORK_HAS_STOPPED if status.state == "working" else _MAY_BE_CLOSED):
            return Status("unknown", last_sign)
        return status


def _by_presence(
    presence: Presence, state: State | None, tally: Tally, last: float, now: float
) -> Status:
    by_hook = _by_hook(state, tally, last, now) if state else _by_events(tally, last, now)
    asked_since = by_hook.state == "waiting" and (by_hook.since or 0) > (presence.since or 0)
    if presence.status == "unknown" or (asked_since and presence.status == "working"):
        return by_hook
    return Status(presence.status, presence.since, presence.waiting_for)


def _by_hook(state: State, tally: Tally, last: float, now: float) -> Status:
    if state.waiting and (tally.updated or 0) <= state.waiting + _WRITE_LAG:
        was_refused = tally.activity == "idle" and (tally.activity_since or 0) > state.waiting
        if not was_refused:
            return Status("waiting", state.waiting, "permission prompt")
    if state.idle and last <= state.idle + _WRITE_LAG:
        return Status("idle", state.idle)
    by_events = _by_events(tally, last, now)
    if by_events.state == "idle" and not state.idle and (state.updated or 0) > last + _WRITE_LAG:
        return Status("working", state.updated)  # the transcript has yet to show the prompt
    return by_events


def _by_events(tally: Tally, last: float, now: float) -> Status:
    if tally.activity == "idle" or (tally.activity == "replied" and now - last > _REPLY_IS_FINAL):
        since = tally.activity_since if tally.activity == "idle" else None
        return Status("idle", since or last or None)
    return Status("working", tally.activity_since or last or None)
