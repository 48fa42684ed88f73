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
SCRIPTS = {
    "migrate.sh": f"test -e fresh && echo 3 applied && exit; echo {ERROR}; exit 1",
    "rebuild-cache.sh": "touch fresh",
    "settle.sh": f"echo {LOCK_ERROR}; exit 1",
}
FIX = "./rebuild-cache.sh 2>&1"
NUDGE_AT = 3


@pytest.fixture(params=AGENTS)
def agent(request, home):
    with Model() as model:
        agent = AGENTS[request.param](home, model, os.environ["PATH"])
        agent.write("cockpit/config.toml", f"[hygiene]\ncompact_calls = {NUDGE_AT}\n")
        for name, script in SCRIPTS.items():
            agent.write(f"shop/{name}", f"#!/bin/sh\n{script}\n").chmod(0o700)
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
    model.steps = ["./migrate.sh", FIX, "./migrate.sh", send, "ls"]
    agent.start("Run the migrations")
    agent.wait_for(f"cockpit: {NUDGE_AT} tool calls")
    agent.wait_for(LAST_WORDS)
    assert message in html.unescape(model.heard)
    (session,) = listed(agent, "sessions")
    assert (session["agent"], session["tool_calls"], session["failed_calls"]) == (agent.name, 4, 1)
    assert session["context"]["tokens"] in (TOKENS, TOKENS + 1)  # some count the reply
    if agent.meter:
        agent.wait_for(agent.meter.format(round(session["context"]["percent"])))
    agent.stop()

    agent.run("cockpit", "index")
    (agent.project / "fresh").unlink()
    model.steps = ["./migrate.sh", "./settle.sh"]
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
