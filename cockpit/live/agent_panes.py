"""The tmux panes of sessions: which is nearest, going to one, and pasting into one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress

from cockpit.errors import CockpitError
from cockpit.live.presence import SessionKey
from cockpit.live.snapshot import SessionView, Snapshot
from cockpit.projects import is_same_folder, is_within, project_of
from cockpit.terminal.agents import AgentPane, agent_in, find_pane
from cockpit.terminal.tmux import Tmux
from cockpit.workspace import Workspace

_NOT_AT_PROMPT = {
    "waiting": "the agent is waiting for your answer",
    "working": "the agent is working; stop it or wait, and try again",
    "ended": "the session has ended",
    "unknown": "the agent is not known to be at its prompt",
}


def nearest_session(workspace: Workspace, sessions: Sequence[SessionView]) -> SessionView | None:
    """The one in a neighbouring pane, else in the current folder or project, else the latest."""
    latest = sorted(sessions, key=lambda session: (not session.status.is_running, -session.updated))
    tmux = Tmux.around(workspace.places.environ)
    with suppress(CockpitError):
        for pane in tmux.neighbours() if tmux and sessions else ():
            for session in latest:
                if session.status.state != "ended" and agent_in(pane, session.whereabouts):
                    return session
    here = [session for session in latest if is_same_folder(session.cwd, workspace.cwd)]
    project = project_of(workspace.cwd)
    around = [s for s in latest if s.cwd and is_same_folder(project_of(s.cwd), project)]
    around += [s for s in latest if s.cwd and is_within(workspace.cwd, s.cwd)]
    nearby = sorted(here + around, key=lambda session: not session.status.is_running)
    return nearby[0] if nearby else max(sessions, key=lambda s: s.updated, default=None)


def jump_to(session: SessionView, environ: Mapping[str, str]) -> None:
    """Shows the session's tmux pane, or raises CockpitError with the reason why not."""
    tmux, status = Tmux.around(environ), session.status
    try:
        _pane_of(session, environ).jump()
    except CockpitError:
        # An agent in a sandbox hides its process. Going to the wrong pane would do no harm.
        if not (status.is_running and status.pane and tmux and tmux.socket == status.tmux_socket):
            raise
        tmux.jump(status.pane)


def find_current(snapshot: Snapshot, key: SessionKey) -> SessionView:
    """The session, unless it is gone or cannot be told from a later one in its folder."""
    if (session := snapshot.find(key)) is None:
        raise CockpitError("the session is gone")
    for other in () if session.status.pid else snapshot.sessions:
        is_twin = (other.agent, other.cwd) == (session.agent, session.cwd)
        if is_twin and other.updated > session.updated and session.status.state != "ended":
            raise CockpitError("a later session may have taken its pane")
    return session


def paste_into(
    session: SessionView, text: str, environ: Mapping[str, str], *, command: bool = False
) -> None:
    """Pastes only at the prompt, by a fresh `session`: at work, a dialog may open at any time."""
    pane = _pane_of(session, environ)
    if not session.status.is_at_prompt:
        raise CockpitError(_NOT_AT_PROMPT[session.status.state])
    pane.paste(text, command=command)


def _pane_of(session: SessionView, environ: Mapping[str, str]) -> AgentPane:
    if session.status.state == "ended":
        raise CockpitError(_NOT_AT_PROMPT["ended"])
    return find_pane(session.whereabouts, environ)
