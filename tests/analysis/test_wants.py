import pytest

from cockpit.model import Call, Interrupt, Permission, Prompt, Reply, Result, TurnEnd, Usage
from support.events import Script

PUSH = Call("c1", "Bash", "shell", "git push")
ASK = Call("q1", "Ask", "ask", "Which\ndatabase?")
LIMIT = TurnEnd(error="Usage limit reached")


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ([PUSH], None),
        ([PUSH, Permission(call="c1")], ("permission", "git push")),
        ([Permission("write to /etc"), Usage(9)], ("permission", "write to /etc")),
        ([PUSH, Permission(call="c1"), Permission(call="c1", answered=True)], None),
        ([PUSH, Permission(call="c1"), Result("c1", "rejected")], None),
        ([PUSH, Permission("push"), Result("c1")], None),
        ([PUSH, Permission(call="c1"), Result("other")], ("permission", "git push")),
        ([PUSH, Permission("push"), Result("s", subagent="a1")], ("permission", "push")),
        ([ASK, Reply("found it", subagent="a1")], ("question", "Which database?")),
        ([ASK, PUSH, Permission(call="c1")], ("question", "Which database?")),
        ([ASK, Result("q1", said="SQLite")], None),
        ([ASK, Interrupt()], None),
        ([ASK, TurnEnd()], None),
        ([Call("p", "Plan", "ask", "1. Add a table", plan=True)], ("plan", "1. Add a table")),
        ([ASK, LIMIT, TurnEnd()], ("error", "Usage limit reached")),
        ([LIMIT, Prompt("again")], None),
        ([LIMIT, PUSH], None),
        ([TurnEnd(error="Overloaded", subagent="a1")], None),
    ],
)
def test_what_the_agent_waits_for(events, expected):
    want = Script().add(*events).analysis().tally.wants.first
    assert (want and (want.kind, want.text)) == expected


def test_the_last_reply_keeps_its_end():
    script = Script().reply("word " * 200 + "\nShip it?").add(Reply("aside", subagent="a1"))
    reply = script.analysis().tally.last_reply
    assert reply.startswith("…")
    assert reply.endswith("word Ship it?")


def test_an_exit_holds_until_the_session_is_resumed():
    script = Script().add(TurnEnd(exited=True))
    assert script.analysis().tally.has_exited
    assert not script.say("back").analysis().tally.has_exited
