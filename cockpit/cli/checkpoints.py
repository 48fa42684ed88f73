"""cockpit checkpoint, cockpit handoff."""

from __future__ import annotations

import os
import sys

import click

from cockpit.cli.hook import find_session
from cockpit.cli.output import json_option, print_json, say, warn
from cockpit.cli.reading import current_archive
from cockpit.errors import CockpitError
from cockpit.guidance.checkpoint_file import checkpoint_path, session_of
from cockpit.guidance.handoff import handoff_command, handoff_prompt
from cockpit.guidance.saving import Checkpoint, write_checkpoint
from cockpit.parsers import AGENTS, all_parsers
from cockpit.projects import is_same_folder, project_of
from cockpit.state.sessions import read_states
from cockpit.terminal.launch import Launch
from cockpit.terminal.tmux import Tmux
from cockpit.workspace import Workspace

_session_argument = click.argument("session", metavar="[ID]", default="")
_task_option = click.option(
    "--task", metavar="ID", default="", help="The task that names the file."
)


@click.command()
@_session_argument
@_task_option
@click.option("--print", "show", is_flag=True, help="Print the checkpoint instead of its path.")
@json_option
def checkpoint(session: str, task: str, show: bool, as_json: bool) -> None:
    """Write down where a session stands.

    From its transcript, with no model call. The default is the latest session in this project.
    """
    workspace = Workspace.load()
    agent, session_id = _choose_session(workspace, session)
    saved = write_checkpoint(workspace, agent, session_id, task)
    if as_json:
        about = {"session": session_id, "agent": agent, "path": str(saved.path)}
        print_json(about | {"text": saved.text, "compact": saved.compact})
    else:
        say(saved.text if show else str(saved.path))


@click.command()
@_session_argument
@_task_option
@click.option("--agent", "successor", type=click.Choice(AGENTS), help="Start this agent.")
@click.option("--print", "show", is_flag=True, help="Print the first prompt, and start nothing.")
def handoff(session: str, task: str, successor: str | None, show: bool) -> None:
    """Start a new session from a checkpoint.

    The checkpoint is brought up to date first, so this also works after a crash.
    """
    workspace = Workspace.load()
    agent, saved = _checkpoint_to_hand_on(workspace, session, task)
    prompt = handoff_prompt(saved.path, saved.goal, workspace.language)
    if show:
        say(prompt)
        return
    cwd = saved.cwd or workspace.cwd
    cwd = cwd if os.path.isdir(cwd) else project_of(cwd)  # its worktree may be gone
    launch = Launch(handoff_command(successor or agent, prompt), cwd)
    if not sys.stdin.isatty() and (tmux := Tmux.around(workspace.places.environ)):
        launch.in_new_window(tmux)
        say(f"Started {successor or agent} in a new tmux window.")
    else:
        launch.in_place()


def _checkpoint_to_hand_on(workspace: Workspace, wanted: str, task: str) -> tuple[str, Checkpoint]:
    """The agent and its checkpoint. A task's file that no session can update stands as it is."""
    path = checkpoint_path(workspace, workspace.cwd, "", task) if task and not wanted else None
    if path is None or not path.is_file():
        agent, session_id = _choose_session(workspace, wanted)
        return agent, write_checkpoint(workspace, agent, session_id, task)
    agent, session_id = session_of(path) or ("", "")
    if agent:
        try:
            return agent, write_checkpoint(workspace, agent, session_id, task)
        except CockpitError as error:
            warn(f"Using {path} as it is: {error}.")
    return agent or AGENTS[0], Checkpoint(path, workspace.cwd)


def _choose_session(workspace: Workspace, wanted: str) -> tuple[str, str]:
    """The agent and id of the session named, else the calling one, else the latest here."""
    own = (workspace.places.environ.get(parser.session_variable) for parser in all_parsers())
    states = [x for x in read_states(workspace.paths.state) if os.path.isfile(x.transcript)]
    if wanted := wanted or next(filter(None, own), ""):
        named = find_session(workspace, wanted, states)
        return named.agent, named.id
    archive, project = current_archive(workspace), project_of(workspace.cwd)
    here = [(x.updated, x.agent, x.id) for x in archive.sessions(project, limit=1)] + [
        (os.path.getmtime(state.transcript), state.agent, state.id)
        for state in states
        if is_same_folder(project_of(state.cwd), project)
        and (state.calls or state.compactions)
        and not archive.get(state.agent, state.id)
    ]
    if not here:
        raise CockpitError(f"no session has worked in {project}; name one from `cockpit sessions`")
    return max(here)[1:]
