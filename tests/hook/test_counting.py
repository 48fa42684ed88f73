import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from cockpit.history.archive import Archive
from cockpit.hook.speech import Speech, conclude
from cockpit.parsers.hooks import Occasion
from cockpit.state.sessions import State
from support.hooks import Hooked
from support.notes import FAKE_KEY
from support.transcripts import Claude
from support.waiting import eventually


def work(session, calls):
    for number in range(calls):
        session.bash(f"echo {number}")
    return session


@pytest.mark.parametrize(
    ("first", "every", "wanted"), [(50, 25, [50, 75, 100]), (30, 0, [30]), (0, 25, [])]
)
def test_the_nudge_comes_at_the_first_mark_and_every_later_one(first, every, wanted):
    state, nudged = State(compact_calls=first, repeat_calls=every), []
    for _ in range(110):
        conclude(state, speech := Speech(Occasion("claude", "s", kind="call")), 0)
        nudged += [state.calls] * len(speech.lines)
    assert nudged == wanted


def test_the_fiftieth_call_nudges_the_person_and_not_the_model(hook):
    hook.start()
    hook.set(calls=48)
    assert hook.call().json == {}
    answer = hook.fail("no luck")
    assert "50 tool calls" in answer.shown
    assert "/compact" in answer.shown
    assert answer.stderr.strip() == answer.shown
    assert not answer.given


def test_subagents_and_interrupted_calls_are_not_counted(hook):
    hook.call()
    hook.call(agent_id="a1")
    hook.fail("stopped", is_interrupt=True)
    assert hook.state.calls == 1


def test_parallel_calls_are_each_counted_once(hook, configure):
    configure("[hygiene]\ncompact_calls = 10")
    hook.start()
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: hook.call(), range(16)))
    assert hook.state.calls == 16
    assert sum(bool(answer.shown) for answer in answers) == 1


def test_a_compaction_resets_the_count_before_the_transcript_shows_it(hook, session):
    work(session.prompt("go"), 5)
    hook.start("resume")
    assert hook.state.calls == 5
    session.reply("more")
    hook.start("compact")
    hook.prompt()
    assert hook.state.calls == 0
    work(session.compact(), 2)
    hook.stop()
    assert (hook.state.calls, hook.state.compacted) == (2, None)


def test_a_fork_goes_on_from_the_calls_that_it_inherited(hook, session):
    work(session.prompt("go"), 49)
    hook.start("fork")
    assert "50 tool calls" in hook.call().shown


@pytest.mark.parametrize("is_written_first", [False, True])
def test_a_late_install_counts_the_calls_that_it_missed(hook, session, is_written_first):
    work(session.prompt("go"), 49 + is_written_first)
    last = session.path.read_text().rpartition('"tool_use_id": "')[2].partition('"')[0]
    assert "50 tool calls" in hook.call(tool_use_id=last if is_written_first else "new").shown


@pytest.mark.parametrize("at_once", [1, 8])
def test_a_late_install_counts_parallel_calls_that_are_already_written_once(hook, session, at_once):
    work(session.prompt("go"), 20)
    latest = re.findall('"tool_use_id": "(.+?)"', session.path.read_text())[-8:]
    with ThreadPoolExecutor(at_once) as pool:
        list(pool.map(lambda call: hook.call(tool_use_id=call), latest))
    hook.call(tool_use_id="new")
    assert hook.state.calls == 21


def test_a_rewind_takes_its_calls_back(hook, session):
    work(session.prompt("first"), 2).reply("done")
    fork_point = session.tip
    work(session.prompt("second"), 5).reply("done")
    hook.stop()
    assert hook.state.calls == 7
    session.tip = fork_point
    work(session.prompt("second, better"), 1).reply("done")
    hook.stop()
    assert hook.state.calls == 3


def test_a_transcript_that_lags_does_not_undo_the_count_within_a_turn(hook, session):
    session.prompt("go")
    hook.prompt()
    hook.set(calls=4)
    work(session, 1)
    hook.fail("no luck")
    assert hook.state.calls == 5


def test_a_huge_transcript_is_left_to_the_background(hook, session):
    work(session.prompt("go"), 3).record({"type": "api-request-blob", "blob": "x" * 3_000_000})
    assert hook.prompt().json == {}
    assert eventually(lambda: hook.state.calls) == 3


def test_nothing_is_digested_before_the_settings_were_read(hook, session):
    session.prompt("go")
    hook.status()
    hook.call(agent_id="a1")
    assert hook.state.digested is None


def test_the_state_says_where_the_session_runs_and_what_it_does(session):
    where = {"TMUX": "/tmp/a,b/default,41,0", "TMUX_PANE": "%3", "CLAUDE_PID": "77"}
    hook = Hooked(session, COCKPIT_TEAM=" red\x1b  team ", **where)
    hook.start()
    state = hook.state
    assert (state.team, state.pane, state.pid) == ("red team", "%3", 77)
    assert (state.tmux_socket, state.cwd) == ("/tmp/a,b/default", session.cwd)
    assert state.idle == state.started
    hook.fire("PermissionRequest", cwd="/elsewhere")
    assert (hook.state.idle, hook.state.cwd) == (None, session.cwd)
    assert hook.state.waiting
    hook.call()
    assert hook.state.waiting is None


def test_a_wait_says_what_for_and_only_its_own_thread_ends_it(hook):
    push = {"tool_name": "Bash", "tool_input": {"command": f"git push {FAKE_KEY}"}}
    hook.fire("PermissionRequest", **push)
    hook.call(agent_id="a1")
    assert hook.state.waiting
    assert hook.state.wants.startswith("git push ")
    assert FAKE_KEY not in hook.state.wants
    hook.fire("Interrupt", reason="permission_denied")
    assert (hook.state.waiting, hook.state.wants, bool(hook.state.idle)) == (None, "", True)
    hook.fire("PermissionRequest", agent_id="a1", **push)
    hook.call()
    assert hook.state.waiting
    hook.call(agent_id="a1")
    assert not hook.state.waiting


def test_the_end_of_a_session_takes_it_into_the_archive_with_its_team(home, workspace):
    session = Claude(home).prompt("remember the zeppelin")
    hook = Hooked(session, COCKPIT_TEAM="red")
    assert hook.fire("SessionEnd").json == {}
    assert hook.state.ended
    archived = eventually(lambda: Archive(workspace.paths).get("claude", session.id))
    assert archived.team == "red"
