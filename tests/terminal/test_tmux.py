import json
import os
import sys

import psutil
import pytest

from cockpit.errors import CockpitError
from cockpit.terminal.agents import Whereabouts, find_pane
from cockpit.terminal.launch import Launch
from cockpit.terminal.tmux import Tmux
from support.agents import DIALOG, RULE, tmux_server
from support.waiting import eventually


@pytest.fixture
def tmux():
    with tmux_server() as server:
        yield server


def pane_of(tmux, pid):
    return find_pane(Whereabouts(pid=pid), tmux.environ)


def test_a_paste_is_bracketed_inert_and_never_submitted(tmux):
    pane, pid, log = tmux.agent()
    pane_of(tmux, pid).paste("한\x1b[201~글\r\nrm -rf;\x03\n")
    assert tmux.received(pane, log) == "\x1b[200~한글\nrm -rf;\x1b[201~"


@pytest.mark.parametrize(
    ("screen", "text", "reason"),
    [
        (DIALOG, "/compact", "does not show its prompt"),
        (f"{RULE}\n! @\n{RULE}", "/compact", "does not show its prompt"),
        (f"{RULE}\n❯ half a thought@\n{RULE}", "/compact", "not empty"),
        (f"{RULE}\n❯ @\n{RULE}", "/compact " + "x" * 900, "too long"),
    ],
    ids=["dialog", "shell mode", "typed", "long"],
)
def test_a_command_goes_only_into_an_empty_prompt(tmux, screen, text, reason):
    pane, pid, log = tmux.agent(screen)
    with pytest.raises(CockpitError, match=reason):
        pane_of(tmux, pid).paste(text, command=True)
    assert tmux.received(pane, log) == ""


def test_nothing_is_pasted_into_the_shell_behind_an_agent(tmux):
    shell = "env PS1='> ' sh -i"  # its prompt even looks like an agent's
    pane, pid = tmux("split-window", "-dP", "-F", "#{pane_id} #{pane_pid}", shell).split()
    tmux("send-keys", "-t", pane, "sleep 60 &", "Enter")
    family = psutil.Process(int(pid))
    (agent,) = eventually(lambda: [p for p in family.children(True) if p.name() == "sleep"])
    try:
        with pytest.raises(CockpitError, match="not in the foreground"):
            pane_of(tmux, agent.pid).paste("text")
    finally:
        agent.kill()


def test_jumping_reaches_another_window(tmux):
    pane, pid, _ = tmux.agent(opening="new-window")
    assert tmux.active_pane == "%0"
    pane_of(tmux, pid).jump()
    assert tmux.active_pane == pane


def test_an_agent_with_no_hook_is_found_by_its_program_and_folder(tmux, home):
    tmux.agent(name="codex")
    pane, _, _ = tmux.agent(name="codex", cwd=home)
    agent = Whereabouts(("codex",), str(home))
    assert find_pane(agent, tmux.environ).id == pane
    tmux.agent(name="codex", cwd=home)
    with pytest.raises(CockpitError, match="several panes"):
        find_pane(agent, tmux.environ)


def test_a_process_outside_tmux_has_no_pane(tmux):
    with pytest.raises(CockpitError, match="no tmux pane"):
        pane_of(tmux, os.getpid())


def test_a_new_window_gets_its_folder_and_arguments_as_they_are(tmux, home):
    folder = home / "a #{b} c;"
    folder.mkdir()
    record = "import sys; open('arguments', 'w').write(repr(sys.argv[1:]))"
    launch = Launch([sys.executable, "-c", record, "$(x) y;", ";"], str(folder))
    launch.in_new_window(Tmux.around(tmux.environ))
    written = folder / "arguments"
    assert eventually(lambda: written.exists() and written.read_text()) == "['$(x) y;', ';']"


def test_a_new_window_gets_the_callers_environment_and_its_own_pane(tmux, home, monkeypatch):
    tmux("set-environment", "-g", "ONLY_THE_SERVERS", "1")
    given = {"CLAUDE_CONFIG_DIR": "/a b", "CLAUDECODE": "1", "TMUX_PANE": "%0"}
    for name, value in given.items():
        monkeypatch.setenv(name, value)
    record = "import json, os; open('seen', 'w').write(json.dumps(dict(os.environ)))"
    Launch([sys.executable, "-c", record], str(home)).in_new_window(Tmux.around(tmux.environ))
    seen = json.loads(eventually(lambda: (home / "seen").exists() and (home / "seen").read_text()))
    assert (seen["CLAUDE_CONFIG_DIR"], seen["TMUX_PANE"]) == ("/a b", "%1")
    assert not seen.keys() & {"CLAUDECODE", "ONLY_THE_SERVERS"}


def test_a_launch_that_cannot_run_names_the_cause(home):
    with pytest.raises(CockpitError, match="is gone"):
        Launch([sys.executable], str(home / "gone")).located()
    with pytest.raises(CockpitError, match="no-such-agent is not on PATH"):
        Launch(["no-such-agent"], str(home)).located()
