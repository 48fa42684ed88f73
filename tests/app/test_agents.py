"""The keys that reach into an agent's pane, against a real tmux."""

import sqlite3

import pytest

from cockpit.history.catch_up import catch_up
from cockpit.state.sessions import read_state
from cockpit.workspace import Workspace
from support.agents import claude_lists, hook_says, tmux_server
from support.app import NARROW, NOW, hides, make_app, running, says, shows, until
from support.transcripts import Claude, Codex


@pytest.fixture
def tmux(monkeypatch):
    with tmux_server() as server:
        for name, value in server.environ.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def talk(home):
    return Claude(home, start=NOW - 60).prompt("move checkout to the pool").bash("make").reply("ok")


async def test_it_starts_on_the_neighbour_and_enter_jumps(tmux, home, talk):
    pane, pid, _ = tmux.agent()
    claude_lists(talk, pid=pid)
    far = Claude(home, cwd="/work/far", start=NOW).prompt("later")
    claude_lists(far, "waiting", pid=tmux.agent(opening="new-window")[1])
    async with running(Workspace.load()) as pilot:
        await shows(pilot, r"(?s)! far.*▌✓ shop")
        await pilot.press("enter")
        await until(pilot, lambda: tmux.active_pane == pane)


async def test_c_writes_a_checkpoint_and_pastes_the_command(tmux, talk):
    pane, pid, log = tmux.agent()
    claude_lists(talk, pid=pid)
    workspace = Workspace.load()
    async with running(workspace) as pilot:
        await shows(pilot, "finished")
        await pilot.press("c")
        await shows(pilot, "Pasted into shop")
    assert tmux.received(pane, log).startswith("\x1b[200~/compact ")
    (checkpoint,) = workspace.paths.checkpoints.glob("*.md")
    assert "move checkout to the pool" in checkpoint.read_text("utf-8")


@pytest.mark.parametrize("status", ["waiting", "busy"])
async def test_the_state_is_checked_at_the_keypress(tmux, talk, monkeypatch, status):
    pane, pid, log = tmux.agent()
    claude_lists(talk, pid=pid)
    async with running(Workspace.load()) as pilot:
        await shows(pilot, "finished")
        monkeypatch.setattr("cockpit.widgets.app.POLL_SECONDS", 60)
        claude_lists(talk, status, pid=pid)
        pilot.app.agents.compact(pilot.app.snapshot.sessions[0])
        await says(pilot, "/compact not pasted: the agent is w")
        assert pilot.app.clipboard.startswith("/compact")
    assert tmux.received(pane, log) == ""
    assert tmux("show-buffer").startswith("/compact")


async def test_an_old_fix_is_two_keys_from_the_prompt(tmux, home, talk):
    error = "DuplicatePreparedStatement: prepared statement already exists"
    old = Codex(home).prompt("go").bash("pytest", error, failed=True)
    old.edit("db.py", "prepare = True", "prepare = False").bash("pytest", "1 passed").reply("ok")
    pane, pid, log = tmux.agent()
    claude_lists(talk.bash("pytest", error, failed=True).reply("It fails."), pid=pid)
    catch_up(workspace := Workspace.load())
    async with running(workspace) as pilot:
        await shows(pilot, "Apr 14 in Codex")
        await pilot.press("f")
        await shows(pilot, r"(?s) before.*\+prepare = False")
        await pilot.press("p")
        await shows(pilot, "Pasted into shop")
        await pilot.press("enter")
        await until(pilot, lambda: tmux.active_pane == pane)
    assert "+prepare = False" in tmux.received(pane, log)


async def test_with_several_agents_the_person_chooses(tmux, home, talk):
    first, second = tmux.agent(), tmux.agent(opening="new-window")
    claude_lists(talk, pid=first[1])
    claude_lists(Claude(home, cwd="/work/docs").prompt("write").reply("ok"), pid=second[1])
    async with running(Workspace.load()) as pilot:
        await shows(pilot, r"(?s)2 running.*▌✓ shop")
        pilot.app.agents.tell("an excerpt")
        await shows(pilot, "Tell which agent")
        await pilot.press("down", "enter")
        await shows(pilot, "Pasted into docs")
    assert tmux.received(first[0], first[2]) == ""
    assert "an excerpt" in tmux.received(second[0], second[2])


async def test_outside_tmux_it_copies_and_says_why(workspace, talk):
    async with running(workspace) as pilot:
        await shows(pilot, "finished")
        await pilot.press("enter")
        await says(pilot, "Cannot jump: cockpit was started outside tmux")
        pilot.app.agents.tell("an excerpt")
        await says(pilot, "Not pasted: cockpit was started outside tmux. No hook")
        assert pilot.app.clipboard == "an excerpt"


async def test_a_text_for_a_working_agent_is_queued_until_delivered_or_withdrawn(workspace, talk):
    hook_says(workspace, talk.prompt("go on"))
    async with running(workspace) as pilot:
        await shows(pilot, "working")
        await pilot.press("t", *"one", "enter")
        await shows(pilot, "one +queued")
        await pilot.press("t", *"two", "enter")
        await shows(pilot, r"(?s)u withdraw.*two +queued")
        await pilot.press("u")
        await hides(pilot, "two +queued")
        (message,) = read_state(workspace.paths.state, talk.id).messages
        assert message["text"].endswith("\none")
        hook_says(workspace, talk, messages=[message | {"delivered": str(NOW)}])
        await shows(pilot, "one +delivered just now")


async def test_a_damaged_archive_costs_the_checkpoint_and_not_the_app(workspace, talk, monkeypatch):
    def damaged(*_, **__):
        raise sqlite3.DatabaseError("database disk image is malformed")

    monkeypatch.setattr("cockpit.guidance.saving.write_checkpoint", damaged)
    async with running(workspace) as pilot:
        await shows(pilot, "finished")
        await pilot.press("c")
        await says(pilot, "No checkpoint: database disk image is malformed")


async def test_a_message_does_not_cover_what_is_being_typed(workspace, talk):
    app = make_app(workspace)
    async with app.run_test(size=NARROW, notifications=True) as pilot:
        await shows(pilot, "finished")
        await pilot.press("t", *"hello")
        app.say("Some news. " * 8)
        await shows(pilot, r"(?s)Some news.*Tell shop\n hello")
