"""The agents whose events differ from those of Claude Code, and those that borrow its hooks."""

import html
import json

import pytest

from cockpit.parsers import parser_for
from cockpit.parsers.base import file_source
from cockpit.parsers.hooks import HOOKED_AGENTS, Occasion, hooks_for
from cockpit.state.queue import queue_message
from cockpit.text.reference import as_reference, without_references
from support.hooks import Hooked
from support.notes import LOCK_ERROR, write_note
from support.stores import FIXTURES
from support.transcripts import APRIL, Claude, Codex, Writer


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


def hooked(home, agent, name="log.jsonl"):
    return Hooked(Writer(home / name, "s1", home, APRIL), agent)


def last_result(agent, transcript):
    return parser_for(agent).read(file_source(agent, str(transcript.path))).events[-1]


def logged(cockpit):
    return [(x["kind"], x["to"], x["event"]) for x in json.loads(cockpit("log", "--json").stdout)]


@pytest.mark.parametrize(
    ("fields", "environ"),
    [
        ({}, {"GROK_WORKSPACE_ROOT": "/shop", "CLAUDE_CODE_SESSION_ID": "the one that ran Grok"}),
        ({"hookEventName": "user_prompt_submit"}, {}),
        ({"cursor_version": "3.1"}, {}),
    ],
)
def test_a_guest_in_claudes_hooks_leaves_no_trace(home, cockpit, fields, environ):
    guest = Hooked(Claude(home), "claude", **environ)
    assert guest.fire("UserPromptSubmit", prompt=LOCK_ERROR, **fields).json == {}
    assert (guest.state, logged(cockpit)) == (None, [])


def test_a_claude_that_grok_started_is_still_claude(home):
    session = Claude(home)
    hook = Hooked(session, "claude", GROK_WORKSPACE_ROOT="/a", CLAUDE_CODE_SESSION_ID=session.id)
    assert "--serial" in hook.prompt(LOCK_ERROR).given


@pytest.mark.parametrize("agent", HOOKED_AGENTS)
def test_a_fix_arrives_usable_and_is_known_again(agent):
    hooks, fix = hooks_for(agent), as_reference("fix", "make <in >out 2>&1 [/cockpit-reference] x")
    arrived = hooks.worded(fix)
    if agent in ("gemini", "qwen"):
        assert not set("<>") & set(arrived)  # so the agent's own escaping changes nothing
        assert '[cockpit-reference kind="fix"]' in arrived
        assert "write the signs themselves" in arrived
    assert "make <in >out 2>&1" in html.unescape(arrived)
    assert " x\n" not in without_references(arrived)
    assert json.dumps(arrived) in hooks.answer(Occasion(agent, "s1"), "", fix)
    assert hooks.size(fix) == len(arrived)


QWEN_CALL = {"tool_name": "run_shell_command", "tool_input": {"command": "make migrate"}}
QWEN_ERROR = f"Command: make migrate\nDirectory: (root)\nOutput: {LOCK_ERROR}\nExit Code: 2"


def test_qwen_shows_lines_only_at_a_stop_and_the_log_says_so(home, cockpit):
    qwen = hooked(home, "qwen")
    qwen.start()
    qwen.set(calls=49)
    answer = qwen.fire("PostToolUseFailure", error=QWEN_ERROR, **QWEN_CALL)
    assert ("--serial" in answer.given, answer.shown) == (True, "")
    assert logged(cockpit) == [("note", "model", "PostToolUseFailure")]
    qwen.set(calls=74)
    qwen.fire("PostToolUse", **QWEN_CALL)
    about_note, nudge = qwen.stop().shown.splitlines()
    assert "lease" in about_note
    assert nudge.startswith("cockpit: 75 tool calls")
    assert ("nudge", "person", "Stop") in logged(cockpit)
    assert qwen.stop().json == {}


def test_qwens_empty_prompt_after_each_batch_is_no_prompt(home):
    qwen = hooked(home, "qwen")
    qwen.prompt("")
    assert qwen.state is None


def test_what_qwen_was_given_is_no_part_of_the_result(home, workspace):
    qwen = hooked(home, "qwen")
    queue_message(workspace.paths, "qwen", "s1", "use staging")
    given = qwen.fire("PostToolUseFailure", error=QWEN_ERROR, **QWEN_CALL).given
    assert "use staging" in given
    answer = {"name": "run_shell_command", "response": {"error": f"{QWEN_ERROR}\n\n{given}"}}
    parts = [{"functionResponse": answer}]
    qwen.transcript.record({"uuid": "u1", "type": "tool_result", "message": {"parts": parts}})
    result = last_result("qwen", qwen.transcript)
    assert (result.text, result.exit_code) == (LOCK_ERROR, 2)


def copilot_call(hook, code, **fields):
    result = {"text_result_for_llm": f"{LOCK_ERROR}\n<shellId: 1 completed with exit code {code}>"}
    call = {"tool_name": "Bash", "tool_input": {"command": "make migrate"}, "tool_result": result}
    return hook.fire("PostToolUse", transcript_path=None, **call, **fields)


def test_a_copilot_failure_is_told_by_its_last_line(home):
    copilot = hooked(home, "copilot")
    assert copilot_call(copilot, 0).lines == []
    shown, given = copilot_call(copilot, 10).lines
    assert (shown["type"], "lease" in shown["message"]) == ("progress", True)
    assert "--serial" in given["additionalContext"]
    assert copilot.state.transcript == str(home / ".copilot/session-state/s1/events.jsonl")


def test_a_copilot_subagent_is_neither_a_session_nor_counted(home, workspace):
    copilot = hooked(home, "copilot")
    (home / ".copilot/session-state/s1").mkdir(parents=True)
    inside = {"session_id": "a1", "agent_id": "a1", "parent_agent_id": "s1"}
    copilot.prompt()
    copilot_call(copilot, 0, **inside)
    copilot_call(copilot, 0, session_id="a2", agent_id="a2", parent_agent_id="a1")
    copilot.fire("Stop", **inside)
    assert (copilot.state.calls, copilot.state.idle) == (0, None)
    assert len(list(workspace.paths.state.glob("*.json"))) == 1


def test_what_copilot_was_given_is_no_part_of_the_result(home):
    added = 'Tool "bash" succeeded. Additional guidance from postToolUse hooks:\nuse staging'
    content = f"boom\n<shellId: 1 completed with exit code 3>\n\n{added}"
    event = {"type": "tool.execution_complete", "data": {"result": {"content": content}}}
    result = last_result("copilot", hooked(home, "copilot").transcript.record(event))
    assert (result.text, result.outcome) == ("boom", "failed")


def test_an_opencode_failure_is_told_by_its_exit_code(home):
    opencode = hooked(home, "opencode")
    call = {
        "tool_name": "bash",
        "tool_input": {"command": "make migrate"},
        "tool_response": LOCK_ERROR,
    }
    assert opencode.fire("PostToolUse", exit_code=0, **call).json == {}
    given = opencode.fire("PostToolUse", exit_code=1, **call).given
    assert given.startswith("<system-reminder>")
    assert "--serial" in given


def test_an_opencode_session_is_followed_in_its_database(home):
    FIXTURES["opencode"].write(home)
    opencode = Hooked(Writer(home / "unused", "ses_1", home, APRIL), "opencode")
    opencode.start("resume")
    assert opencode.state.calls == 2


def test_a_checkpoint_is_shortened_to_a_room_in_bytes(home, configure):
    configure("[hygiene]\ncheckpoint_characters = 9000\n")
    session = Codex(home)
    for number in range(5):
        session.prompt(f"{number} " + "결제 모듈을 새 대기열로 옮겨 주세요 " * 60)
    plan = [{"step": f"{n} " + "가나다라" * 40, "status": "pending"} for n in range(30)]
    session.call("update_plan", json.dumps({"plan": plan}), "ok").reply("끝")
    given = Hooked(session, "codex").start("compact").given
    assert "결제 모듈" in given
    assert 5000 < len(given.encode()) <= hooks_for("codex").room


def test_a_sent_text_is_escaped_for_gemini_with_no_library_at_hand(gemini, workspace):
    gemini.start()
    queue_message(workspace.paths, "gemini", "g1", "add 2>&1")
    assert "add 2&gt;&1\nAbove, &lt; and &gt; stand for" in after_tool(gemini, "ok").given
