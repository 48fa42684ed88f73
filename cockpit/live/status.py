"""Each session's state and context, light enough to ask of thousands.

The agent's own list is believed first, then the hook's state file, and last the transcript.
"""

from __future__ import annotations

import time
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from cockpit.analysis.activity import Subagent
from cockpit.analysis.context import Context
from cockpit.analysis.tally import Tally
from cockpit.analysis.wants import Want
from cockpit.live.presence import Liveness
from cockpit.parsers.base import Presence
from cockpit.state.sessions import State
from cockpit.text.display import one_line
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
_CLOCK_SKEW = 600  # a line dated further ahead says nothing of when the session was at work


class Status(Struct, frozen=True):
    state: SessionState
    since: float | None = None
    want: Want | None = None  # while it waits
    pid: int | None = None  # only while the process is known to run
    pane: str = ""  # with the socket, where the hook last saw it
    tmux_socket: str = ""
    team: str = ""
    is_hooked: bool = False  # the hook runs in it, and can hand it a text

    @property
    def is_running(self) -> bool:
        return self.state in RUNNING

    @property
    def is_at_prompt(self) -> bool:
        return self.state == "idle" or (self.want is not None and self.want.kind == "error")


class Running(Struct, frozen=True):
    """A session whose process runs. It may have no transcript yet."""

    agent: str
    id: str
    cwd: str
    title: str
    started: float | None
    transcript: str = ""


class StatusBoard:
    """Tells any session's status, from one reading of the state files and presence."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.liveness = Liveness(workspace)

    def status(
        self,
        agent: str,
        session_id: str,
        tally: Tally,
        modified: float | None = None,
        now: float | None = None,
        grew_at: float = 0,
        *,
        is_teammate: bool = False,
    ) -> Status:
        """A session's status. `modified`, the file's time, counts where its events carry none.

        `grew_at` is when the caller saw it grow, which counts even if its clock is behind ours.
        """
        now = time.time() if now is None else now
        state = self.liveness.states.get((agent, session_id))
        if state and not (state.pid or state.started or state.updated or state.ended):
            state = None  # it only holds a text that was sent
        presence = self.liveness.presence.get((agent, session_id))
        last = last_active(tally, modified, now)
        if presence and self._is_present(agent, presence):
            status = replace(_by_presence(presence, state, tally, last, now), pid=presence.pid)
        elif ended := self._end(agent, state, presence, tally, last):
            status = Status("ended", ended)
        elif state and state.pid and self._has_process(state):
            status = replace(_by_hook(state, tally, last, now), pid=state.pid)
        else:
            would_be_listed = agent in self.liveness.self_listing and not is_teammate
            status = _by_age(state, tally, max(last, grew_at), now, would_be_listed)
        if status.since and status.since > now + _CLOCK_SKEW:
            status = replace(status, since=last or None)
        if state is None:
            return status
        pane, socket = state.pane, state.tmux_socket
        return replace(status, pane=pane, tmux_socket=socket, team=state.team, is_hooked=True)

    def context(self, agent: str, session_id: str, cwd: str, tally: Tally) -> Context | None:
        state = self.liveness.states.get((agent, session_id))
        reported = state.reported if state else None
        return self._workspace.context(agent, tally.usage, cwd, reported)

    def running(self) -> list[Running]:
        """The sessions whose process runs, with a conversation or without, in no order."""
        found = {
            key: Running(*key, state.cwd, "", state.started, state.transcript)
            for key, state in self.liveness.states.items()
            if self._has_process(state) and not self._end(key[0], state, None, Tally(), 0)
        }
        for key, entry in self.liveness.presence.items():
            if self._is_present(key[0], entry):
                transcript = found[key].transcript if key in found else ""
                found[key] = Running(*key, entry.cwd, entry.title, entry.started, transcript)
        return list(found.values())

    def _is_present(self, agent: str, presence: Presence) -> bool:
        return self.liveness.is_alive(agent, presence.pid, presence.started or presence.since)

    def _has_process(self, state: State) -> bool:
        if not state.pid or state.ended:
            return False
        return self.liveness.is_alive(state.agent, state.pid, state.started or state.updated)

    def _end(
        self, agent: str, state: State | None, presence: Presence | None, tally: Tally, last: float
    ) -> float | None:
        """When it ended, if that is certain and its transcript has not gone on since."""
        if state and state.ended:
            return state.ended if last <= state.ended + _WRITE_LAG else None
        if tally.has_exited and not (state and (state.started or 0) > last):
            return last or None
        if state and state.pid:
            latest = max(last, state.updated or 0, state.started or 0)
            if state.updated and last > state.updated + _REPLY_IS_FINAL:
                return None  # resumed without the hook, if its process is gone
            is_busy = state.waiting or tally.activity == "working" or state.idle is None
            was_left = not is_busy and self.liveness.moved_on(state.pid, latest)
            return latest if was_left or not self._has_process(state) else None
        return max(last, presence.since or 0) if presence else None


def last_active(tally: Tally, modified: float | None, now: float) -> float:
    """The time of its latest event, or of its file where that is missing or lies ahead."""
    if tally.updated and tally.updated <= now + _CLOCK_SKEW:
        return tally.updated
    return min(modified or 0, now + _CLOCK_SKEW)


def is_at_work(subagent: Subagent, now: float) -> bool:
    """Whether a subagent still works, given that its session runs."""
    patience = {"working": _WORK_HAS_STOPPED, "replied": _REPLY_IS_FINAL}.get(subagent.activity)
    return patience is not None and now - (subagent.time or now) < patience


def _by_age(
    state: State | None, tally: Tally, last: float, now: float, would_be_listed: bool
) -> Status:
    state = state if state and not state.ended else None
    last_sign = max(last, state.updated or 0) if state else last
    status = _by_hook(state, tally, last, now)
    silence = now - last_sign
    if would_be_listed and not state:
        is_active = status.state != "idle" and silence < _UNLISTED_GRACE
        return status if is_active else Status("ended", last_sign or None)
    if silence >= _SURELY_CLOSED:
        return Status("ended", last_sign or None)
    if silence >= (_WORK_HAS_STOPPED if status.state == "working" else _MAY_BE_CLOSED):
        return Status("unknown", last_sign)
    return status


def _by_presence(
    presence: Presence, state: State | None, tally: Tally, last: float, now: float
) -> Status:
    by_hook = _by_hook(state, tally, last, now)
    if presence.status == "unknown":
        return by_hook
    if want := by_hook.want:
        is_newer = (want.since or 0) > (presence.since or 0)
        # After an API error the agent lists itself as idle.
        agrees = presence.status == ("idle" if want.kind == "error" else "waiting")
        if agrees or (is_newer and presence.status == "working"):
            return by_hook
    if presence.status != "waiting":
        return Status(presence.status, presence.since)
    if "permission" in presence.waiting_for:
        return _waiting(Want("permission", _held_up(tally), presence.since))
    return _waiting(Want("question", presence.waiting_for, presence.since))


def _by_hook(state: State | None, tally: Tally, last: float, now: float) -> Status:
    by_events = _by_events(tally, last, now)
    if state is None:
        return by_events
    want = by_events.want
    if state.waiting and state.waiter:  # what the main thread writes does not answer a subagent
        return _waiting(Want("permission", state.wants, state.waiting, state.waiter))
    if state.waiting and (not tally.updated or last <= state.waiting + _WRITE_LAG):
        was_refused = tally.activity == "idle" and (tally.activity_since or 0) > state.waiting
        if want and want.kind != "error":  # a question or a plan is asked as a permission
            return by_events
        if not was_refused:
            return _waiting(Want("permission", state.wants or _held_up(tally), state.waiting))
    if state.idle and last <= state.idle + _WRITE_LAG:
        return by_events if want and want.kind == "error" else Status("idle", state.idle)
    if tally.activity != "working" and not state.idle and (state.updated or 0) > last + _WRITE_LAG:
        return Status("working", state.updated)  # the transcript has yet to show the prompt
    return by_events


def _by_events(tally: Tally, last: float, now: float) -> Status:
    if want := tally.wants.first:
        return _waiting(replace(want, since=want.since or last or None))
    if tally.activity == "idle" or (tally.activity == "replied" and now - last > _REPLY_IS_FINAL):
        since = tally.activity_since if tally.activity == "idle" else None
        return Status("idle", since or last or None)
    return Status("working", tally.activity_since or last or None)


def _waiting(want: Want) -> Status:
    return Status("waiting", want.since, want)


def _held_up(tally: Tally) -> str:
    """The call that a permission prompt is most likely about."""
    call = next(reversed(tally.main.open.values()), None)
    return one_line(call.subject or call.name, 200) if call else ""
