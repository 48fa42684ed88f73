"""What cockpit does beside a real agent. `python tests/end_to_end` runs this, in its sandbox."""

import html
import json
import os

import pytest

from cockpit.state.queue import room_for_message
from end_to_end.agents import AGENTS
from end_to_end.model import LAST_WORDS, TOKENS, Model
from support.notes import LOCK_ERROR, write_note

ERROR = "RuntimeError: schema cache at var/schema.bin is from another branch"
MIGRATE = f"""import pathlib, sys
if not pathlib.Path("fresh").exists():
    sys.exit({ERROR!r})
print("3 applied")
"""
FIX = "python rebuild_cache.py > rebuild.log 2>&1"
NUDGE_AT = 3


@pytest.fixture(params=AGENTS)
def agent(request, home):
    with Model() as model:
        agent = AGENTS[request.param](home, model, os.environ["PATH"])
        agent.write("cockpit/config.toml", f"[hygiene]\ncompact_calls = {NUDGE_AT}\n")
        agent.write("shop/migrate.py", MIGRATE)
        agent.write("shop/rebuild_cache.py", "open('fresh', 'w')")
        agent.write("shop/settle.py", f"raise SystemExit({LOCK_ERROR!r})")
        write_note(home / "cockpit/notes/entries")
        agent.run("cockpit", "install", "--agent", agent.name)
        yield agent
        agent.stop()
        model.shutdown()


def listed(agent, *command):
    return json.loads(agent.run("cockpit", *command, "--json"))


def longest_message(agent):
    """As much as one answer holds, of characters that are wide, or that some agents escape."""
    message = "start <a> 2>&1"
    while room_for_message(agent.name, f"{message} 한글 word end") >= 0:
        message += " 한글 word"
    return f"{message} end"


def test_a_session_and_the_next(agent):
    def send():
        agent.run("cockpit", "send", listed(agent, "sessions")[0]["id"], message)

    model, message = agent.model, longest_message(agent)
    model.steps = ["python migrate.py", FIX, "python migrate.py", send, "ls"]
    agent.start("Run the migrations")
    agent.wait_for(f"cockpit: {NUDGE_AT} tool calls")
    agent.wait_for(LAST_WORDS)
    assert message in html.unescape(model.heard)
    share = round(100 * TOKENS / agent.window)
    if agent.name == "claude":
        agent.wait_for(f"{share}% .* 4 calls")
    (session,) = listed(agent, "sessions")
    assert (session["agent"], session["tool_calls"], session["failed_calls"]) == (agent.name, 4, 1)
    assert (session["context"]["tokens"], round(session["context"]["percent"])) == (TOKENS, share)
    agent.stop()

    agent.run("cockpit", "index")
    (agent.project / "fresh").unlink()
    model.steps = ["python migrate.py", "python settle.py"]
    agent.start("Migrate again, then settle")
    agent.wait_for(LAST_WORDS)
    assert FIX in html.unescape(model.heard)
    assert "Run them with --serial." in model.heard
    assert "&lt;cockpit" not in model.heard
    given = [entry["kind"] for entry in listed(agent, "log") if entry["to"] == "model"]
    assert sorted(given) == ["fix", "note", "sent"]
    assert listed(agent, "log", "--faults") == []
    agent.run("cockpit", "index")
    latest = listed(agent, "sessions")[0]["id"]
    assert "--serial" not in agent.run("cockpit", "show", latest, "--json")
