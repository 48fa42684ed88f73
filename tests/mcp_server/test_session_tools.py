import os
import time

from cockpit.state.sessions import EditedState
from support.transcripts import APRIL, Claude, Codex


def started_by_the_hook(workspace, session, *, updated, ended=None):
    with EditedState(workspace.paths.state, session) as state:
        state.agent, state.pid, state.updated, state.ended = "claude", os.getppid(), updated, ended


def test_status_is_of_the_session_above_the_server_and_follows_a_clear(ask, home, shop, workspace):
    Claude(home, "cleared", cwd=shop).prompt("first job").reply("done")
    Claude(home, "other", cwd=shop, start=APRIL + 999).prompt("another pane").reply("done")
    mine = Claude(home, "mine", cwd=shop).prompt("fix the tests")
    for _ in range(4):
        mine.bash("pytest", "KeyError: 'sku'", failed=True, tokens=152_000)
    started_by_the_hook(workspace, "cleared", updated=3, ended=3)
    started_by_the_hook(workspace, "mine", updated=2)
    text = ask("session_status")
    for part in ("Session mine", "152k of 200k tokens, 76%, collapse", "failed: 4", "STUCK"):
        assert part in text
    assert "Run /compact at the next natural break" in text


def test_codex_names_its_session_in_the_request(ask, home, shop):
    Codex(home, "mine", cwd=shop).prompt("hello")
    Codex(home, "other", cwd=shop, start=APRIL + 999).prompt("hello")
    text = ask("session_status", client="codex-mcp-client", meta={"threadId": "mine"})
    assert "Session mine" in text
    assert "Context: unknown" in text


def test_an_agent_with_no_hook_is_known_by_its_name_and_folder(ask, home, shop):
    Codex(home, "mine", cwd=shop, start=time.time()).prompt("hello")
    Claude(home, "other", cwd=shop, start=time.time() + 9).prompt("hello")
    assert ask("session_status", client="codex-mcp-client").endswith("</cockpit-reference>")
    assert "Session mine" in ask("session_status", client="codex-mcp-client")


def test_a_guess_is_marked_and_never_from_another_project(ask, home, shop):
    Claude(home, "elsewhere").prompt("hello")
    assert "no session" in ask("session_status", fails=True)
    Claude(home, "latest", cwd=shop).prompt("hello")
    assert "could not be told apart" in ask("session_status")


def test_checkpoint_writes_the_file_of_a_task(ask, home, shop, workspace):
    Claude(home, "mine", cwd=shop).prompt("move the cart to the new schema").edit(
        "cart.py", "a", "b"
    )
    started_by_the_hook(workspace, "mine", updated=1)
    assert "cart.py" in ask("checkpoint", task="T-1")
    assert "the new schema" in (workspace.paths.checkpoints / "T-1.md").read_text()
    assert "task id" in ask("checkpoint", task="../out", fails=True)
