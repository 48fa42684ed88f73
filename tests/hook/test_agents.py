"""Codex and Gemini CLI, whose events say less than those of Claude Code."""

import pytest

from support.hooks import Hooked
from support.notes import LOCK_ERROR, write_note
from support.transcripts import APRIL, Codex, Writer


@pytest.fixture(autouse=True)
def note(workspace, hook):
    write_note(workspace.paths.notes / "entries")


@pytest.fixture
def gemini(home):
    session = Writer(home / ".gemini/tmp/shop/chats/session-1.jsonl", "g1", home, APRIL)
    return Hooked(session.record({"sessionId": "g1", "kind": "main"}), "gemini")


def after_tool(hook, output):
    wrapped = f"<untrusted_context>\nOutput: {output}\nProcess Group PGID: 7\n</untrusted_context>"
    call = {"tool_name": "run_shell_command", "tool_input": {"command": "make migrate"}}
    return hook.fire("AfterTool", tool_response={"llmContent": wrapped}, **call)


def test_a_codex_failure_is_told_by_its_output(home):
    hook = Hooked(Codex(home), "codex")
    assert hook.call("cat migrate.log", LOCK_ERROR).json == {}
    assert "--serial" in hook.call("make migrate", LOCK_ERROR).given


def test_a_codex_subagent_does_not_move_the_transcript(home):
    hook = Hooked(Codex(home), "codex")
    hook.start()
    hook.call(agent_id="a1", transcript_path="/its/own.jsonl")
    assert hook.state.transcript == str(hook.transcript.path)


def test_a_gemini_failure_is_told_by_its_exit_code(gemini):
    assert after_tool(gemini, LOCK_ERROR).json == {}
    answer = after_tool(gemini, f"{LOCK_ERROR}\nExit Code: 2")
    assert answer.json["hookSpecificOutput"]["hookEventName"] == "AfterTool"
    assert "--serial" in answer.given


def test_a_call_that_the_person_cancelled_in_gemini_is_not_counted(gemini):
    cancelled = "<untrusted_context>\nCommand was cancelled by user before it could complete."
    gemini.fire("AfterTool", tool_response={"llmContent": cancelled})
    assert gemini.state.calls == 0


def test_gemini_is_told_to_compress(gemini):
    gemini.start()
    gemini.set(calls=49)
    assert "/compress" in after_tool(gemini, "ok").shown


def test_only_the_transcript_shows_that_gemini_compressed(gemini):
    def say(number, text):
        gemini.transcript.record({"id": number, "type": "user", "content": [{"text": text}]})

    say("1", "Move the billing module to the new queue")
    gemini.fire("BeforeAgent", prompt="go")
    gemini.set(calls=7)
    gemini.fire("PreCompress", trigger="auto")
    assert gemini.state.calls == 7
    gemini.transcript.record({"$set": {"sessionId": "g1"}})
    say("2", "<state_snapshot>so far</state_snapshot>")
    gemini.transcript.record({"$patch": {"removeIds": ["1"]}})
    assert gemini.fire("AfterAgent").json == {}
    assert gemini.state.calls == 0
    assert "Move the billing module" in gemini.fire("BeforeAgent", prompt="go on").given
