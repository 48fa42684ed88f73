import os
import time

import pytest

from cockpit.analysis.tally import Tally
from cockpit.live.status import StatusBoard
from cockpit.model import TurnEnd
from cockpit.parsers import parser_for
from cockpit.parsers.base import file_source
from support.agents import claude_lists, dead_pid, hook_says
from support.transcripts import Claude


@pytest.fixture
def talk(home):
    return Claude(home).prompt("tidy up")


def tally_of(talk):
    tally = Tally()
    for event in parser_for("claude").read(file_source("claude", str(talk.path))).events:
        tally.add(event)
    return tally


def status(workspace, talk, after=5):
    return StatusBoard(workspace).status("claude", talk.id, tally_of(talk), now=talk.time + after)


@pytest.mark.parametrize(
    ("replied", "after", "expected"),
    [
        (False, 5, "working"),
        (False, 900, "unknown"),
        (True, 5, "idle"),
        (True, 7200, "unknown"),
        (True, 3 * 86400, "ended"),
        (True, -500, "idle"),
    ],
)
def test_a_transcript_alone_is_judged_by_its_age(workspace, talk, replied, after, expected):
    if replied:
        talk.reply("done")
    assert status(workspace, talk, after).state == expected


@pytest.mark.parametrize(
    ("listed", "expected"), [("busy", "working"), ("idle", "idle"), ("waiting", "waiting")]
)
def test_the_agents_own_word_holds_however_old_the_transcript(workspace, talk, listed, expected):
    claude_lists(talk, listed)
    found = status(workspace, talk, 9 * 86400)
    assert (found.state, found.pid) == (expected, os.getpid())


def test_an_entry_left_by_a_killed_agent_means_ended(workspace, talk):
    claude_lists(talk, "busy", pid=dead_pid())
    assert status(workspace, talk).state == "ended"
    assert StatusBoard(workspace).running() == []


def test_a_process_number_that_was_used_again_means_ended(workspace, talk):
    claude_lists(talk, "busy", startedAt=1000 * (time.time() - 9 * 86400))
    assert status(workspace, talk).state == "ended"


def test_a_session_that_its_agent_does_not_list_has_ended(workspace, home, talk):
    claude_lists(Claude(home))
    assert status(workspace, talk.reply("done")).state == "ended"


def test_waiting_ends_with_a_refusal_that_fires_no_hook(workspace, talk):
    talk.call("Bash", {"command": "rm -r build"}, None)
    hook_says(workspace, talk, waiting=talk.time + 0.1)
    assert status(workspace, talk).state == "waiting"
    talk.prompt("[Request interrupted by user for tool use]")
    assert status(workspace, talk).state == "idle"


def test_the_hooks_wait_names_the_call_and_a_question_stays_a_question(workspace, talk):
    talk.call("Bash", {"command": "rm -r build"}, None)
    hook_says(workspace, talk, waiting=talk.time)
    want = status(workspace, talk).want
    assert (want.kind, want.text) == ("permission", "rm -r build")
    talk.call("AskUserQuestion", {"questions": [{"question": "Which one?"}]}, None)
    hook_says(workspace, talk, waiting=talk.time)
    want = status(workspace, talk).want
    assert (want.kind, want.text) == ("question", "Which one?")


@pytest.mark.parametrize(
    ("listed", "later", "expected"),
    [("idle", 1, "waiting"), ("busy", -60, "waiting"), ("busy", 3, "working")],
)
def test_an_error_is_a_wait_until_the_agent_works_again(workspace, talk, listed, later, expected):
    tally = tally_of(talk)
    tally.add(TurnEnd(error="Overloaded", time=talk.time))
    claude_lists(talk, listed, since=talk.time + later)
    found = StatusBoard(workspace).status("claude", talk.id, tally, now=talk.time + 5)
    assert found.state == expected


def test_an_exit_that_the_transcript_records_is_an_end(workspace, talk):
    tally = tally_of(talk)
    tally.add(TurnEnd(exited=True, time=talk.time))
    assert StatusBoard(workspace).status("copilot", "x", tally, now=talk.time).state == "ended"


def test_a_teammate_need_not_be_listed(workspace, home, talk):
    claude_lists(Claude(home))
    known = "claude", talk.id, tally_of(talk), None, talk.time + 300
    assert StatusBoard(workspace).status(*known).state == "ended"
    assert StatusBoard(workspace).status(*known, is_teammate=True).state == "working"


@pytest.mark.parametrize(("age", "expected"), [(5, "working"), (3 * 86400, "ended")])
def test_with_a_line_from_the_future_the_files_time_counts(workspace, talk, age, expected):
    written = talk.time
    talk.reply("done").wait(90 * 86400).prompt("from a wrong clock")
    found = StatusBoard(workspace).status("claude", talk.id, tally_of(talk), written, written + age)
    assert (found.state, found.since) == (expected, written)


def test_an_end_holds_until_the_transcript_goes_on(workspace, talk):
    hook_says(workspace, talk, ended=talk.time + 1, team="core")
    found = status(workspace, talk)
    assert (found.state, found.since, found.team) == ("ended", talk.time + 1, "core")
    assert status(workspace, talk.wait(60).prompt("one more thing")).state == "working"


def test_a_hooked_session_ends_with_its_process(workspace, talk):
    hook_says(workspace, talk, pid=dead_pid(), updated=talk.time)
    assert status(workspace, talk).state == "ended"


def test_a_session_ends_when_its_process_starts_another(workspace, home, talk):
    talk.reply("done")
    hook_says(workspace, talk, started=time.time(), idle=talk.time)
    assert status(workspace, talk).state == "idle"
    fresh = Claude(home)
    hook_says(workspace, fresh, started=time.time() + 1)
    assert status(workspace, talk).state == "ended"
    assert [session.id for session in StatusBoard(workspace).running()] == [fresh.id]


def test_the_status_lines_reading_settles_the_window(workspace, talk):
    talk.reply("done", tokens=100_000)

    def context():
        found = StatusBoard(workspace).context("claude", talk.id, talk.cwd, tally_of(talk))
        return found.percent, found.estimated

    assert context() == (50, True)
    hook_says(workspace, talk, window_size=1_000_000, tokens=100_000, percent=25)
    assert context() == (25, False)
