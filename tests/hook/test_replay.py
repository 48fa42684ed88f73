import json

from cockpit.state.log import read_injections
from support.hooks import Hooked
from support.notes import LOCK_ERROR, write_note
from support.transcripts import APRIL, Claude

DAY = 86_400
MISSING = "ModuleNotFoundError: No module named 'ledger_tools'"


def fixed(home, start):
    session = Claude(home, start=start).prompt("run the report")
    session.bash("python report.py", MISSING, failed=True)
    return session.bash("PYTHONPATH=src python report.py", "12 rows").reply("Done.")


def replayed(cockpit, *arguments):
    return json.loads(cockpit("replay", "--json", *arguments).stdout)


def test_replay_says_what_the_real_hook_says(home, cockpit, configure, workspace):
    configure("[hygiene]\ncompact_calls = 3\nrepeat_calls = 2\nquiet_minutes = 0")
    write_note(workspace.paths.notes / "entries")
    fixed(home, APRIL - DAY)
    cockpit("index")
    hook = Hooked(session := Claude(home))
    brief = "Rename the cart module.\n" * 200

    def run(line, output, failed=False):
        hook.fail(output, line) if failed else hook.call(line, output)
        session.bash(line, output, failed=failed)

    hook.start()
    hook.prompt("Move the billing module to the new queue")
    session.prompt("Move the billing module to the new queue")
    run("python report.py", MISSING, failed=True)
    run("make migrate; echo exit=$?", f"{LOCK_ERROR}\nexit=1")
    run("python report.py", MISSING, failed=True)
    hook.fire("PreToolUse", tool_name="Agent", tool_input={"prompt": brief})
    session.call("Agent", {"description": "Rename", "prompt": brief, "model": "small"}, None)
    session.reply("It is half done.", tokens=160_000)
    hook.stop()
    session.compact().tokens = 20_000
    hook.start("compact")
    for _ in range(5):
        run("ls", "a")

    real = [(x.kind, x.to, x.text) for x in read_injections(workspace.paths)]
    assert [(x["kind"], x["to"], x["text"]) for x in replayed(cockpit, session.id)] == real
    assert {kind for kind, *_ in real} == {"fix", "note", "nudge", "brief", "advice", "checkpoint"}


def test_a_moment_knows_only_the_fixes_made_before_it(home, cockpit, workspace):
    first, second = fixed(home, APRIL), fixed(home, APRIL + DAY)
    (given,) = [line for line in replayed(cockpit) if line["to"] == "model"]
    assert (given["session"], given["kind"]) == (second.id, "fix")
    assert given["call"] in second.path.read_text()
    assert replayed(cockpit, first.id) == replayed(cockpit, "--since", "2026-05-01") == []
    assert "To the model in 2 sessions: fix 1." in cockpit("replay").stdout
    assert not workspace.paths.state.exists()


def test_a_call_with_bad_arguments_gets_its_fix_and_is_not_counted(home, cockpit):
    error = "<tool_use_error>Error: No such tool available: mcp__old__deploy</tool_use_error>"
    call = {"tool_name": "mcp__old__deploy", "tool_input": {"to": "moon"}}
    for start in (APRIL - DAY, APRIL):
        session = Claude(home, start=start).prompt("deploy")
        session.call(*call.values(), error, failed=True).call("mcp__new__deploy", {"to": "moon"})
    (said,) = [line["text"] for line in replayed(cockpit) if line["to"] == "model"]
    assert "mcp__new__deploy" in said

    hook = Hooked(Claude(home))
    assert hook.fire("PostToolBatch", tool_calls=[call | {"tool_response": "sent"}]).json == {}
    assert hook.state is None
    answer = hook.fire("PostToolBatch", tool_calls=[{}, call | {"tool_response": error}])
    assert "mcp__new__deploy" in answer.given
    assert hook.state.calls == 0


def test_a_period_without_sessions_says_so(home, cockpit):
    fixed(home, APRIL)
    done = cockpit("replay", "--until", "2020")
    assert (done.stdout, done.stderr) == ("", "No session fits; `cockpit sessions` lists them.\n")
