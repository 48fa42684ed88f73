"""Finding an agent's pane, going there, and pasting where that can do no harm."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.terminal.processes import find_program, is_in_foreground, lineage
from cockpit.terminal.prompt import prompt_state
from cockpit.terminal.tmux import Pane, Tmux
from cockpit.text.display import inert

COMMAND_LIMIT = 700  # Claude Code takes a longer paste for an attachment, and sends it as a prompt


class Whereabouts(Struct, frozen=True):
    """What is known of a running agent. Pane numbers are reused, so its process decides."""

    programs: tuple[str, ...] = ()
    cwd: str = ""
    pid: int | None = None
    socket: str = ""  # of its tmux server


class AgentPane(Struct, frozen=True):
    tmux: Tmux
    id: str
    pid: int  # the agent's

    def jump(self) -> None:
        if not self.tmux.own_pane:
            raise CockpitError(f"it is in another tmux: tmux -S {self.tmux.socket} attach")
        self.tmux.jump(self.id)

    def paste(self, text: str, *, command: bool = False) -> None:
        """Pastes without Enter. Raises CockpitError unless the agent's prompt has the keyboard."""
        text = inert(text).strip()
        if command and (len(text) > COMMAND_LIMIT or "\n" in text):
            raise CockpitError("the command is too long to run when pasted")
        if not is_in_foreground(self.pid):
            raise CockpitError("the agent is not in the foreground of its pane")
        prompt = prompt_state(self.tmux.capture(self.id))
        if prompt == "absent":
            raise CockpitError("the agent's pane does not show its prompt")
        if command and prompt != "empty":
            raise CockpitError("the agent's prompt is not empty")
        self.tmux.paste(self.id, text)


def find_pane(agent: Whereabouts, environ: Mapping[str, str]) -> AgentPane:
    """The one pane that holds the agent. Raises CockpitError for none or several."""
    tmux = Tmux.around(environ)
    if agent.socket and (tmux is None or tmux.socket != agent.socket):
        tmux = Tmux(agent.socket)
    if tmux is None:
        raise CockpitError("cockpit was started outside tmux")
    found = {pane.id: pid for pane in tmux.panes() if (pid := agent_in(pane, agent))}
    if len(found) > 1:
        raise CockpitError("several panes run the agent in that folder")
    if not found:
        raise CockpitError("no tmux pane holds the agent")
    return AgentPane(tmux, *found.popitem())


def agent_in(pane: Pane, agent: Whereabouts) -> int | None:
    """The agent's process, if it runs in this pane."""
    if agent.pid:
        return agent.pid if pane.pid in lineage(agent.pid) else None
    return find_program(pane.pid, agent.programs, agent.cwd) if agent.cwd else None
