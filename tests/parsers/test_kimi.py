from cockpit.model import Compaction, Prompt, Reply
from support.stores import FIXTURES, append, read_all, read_one, write_file


def test_a_compaction_leaves_its_estimate_and_its_own_request_is_no_reading(home):
    append(
        FIXTURES["kimi"].write(home),
        {"type": "full_compaction.begin", "source": "manual"},
        {"type": "context.apply_compaction", "tokensAfter": 600, "summary": "So far"},
        {"type": "usage.record", "usage": {"inputOther": 40_000}},
    )
    read = read_one("kimi", home)
    assert (read.of(Compaction), read.tokens, read.skipped) == ([Compaction(False, 600)], 600, 0)


def test_a_call_that_the_person_refused_is_no_failure(home):
    refusal = {"toolCallId": "Bash_2", "result": {"decision": "rejected"}}
    result = {"type": "tool.result", "toolCallId": "Bash_2", "result": {"isError": True}}
    append(
        FIXTURES["kimi"].write(home),
        {"type": "permission.record_approval_result"} | refusal,
        {"type": "context.append_loop_event", "event": result},
    )
    assert read_one("kimi", home).outcomes[-1] == "rejected"


def test_a_subagent_belongs_to_its_session(home):
    origin = {"kind": "system_trigger", "name": "subagent"}
    task = {"role": "user", "content": "<git-context>main</git-context>Look", "origin": origin}
    wire = FIXTURES["kimi"].write(home).parent.with_name("agent-0") / "wire.jsonl"
    write_file(wire, [{"type": "context.append_message", "message": task}])
    child = read_all("kimi", home)["session_s1-agent-0"]
    assert (child.info.parent, child.info.cwd) == ("session_s1", "/work/shop")
    assert child.events == [Prompt("Look", subagent=child.info.id)]


def test_the_older_tools_context_stands_in_only_while_its_log_has_no_talk(home):
    wire = FIXTURES["kimi-context"].write(home).with_name("wire.jsonl")
    write_file(wire, [{"message": {"type": "TurnBegin"}}])
    read = read_one("kimi", home)
    assert read.texts(Reply) == ["Linked libfrob."]
    append(wire, {"message": {"type": "TurnBegin", "payload": {"user_input": "From the log"}}})
    assert read.again().events == [Prompt("From the log")]


def test_the_older_tools_subagent_speaks_inside_its_parents_log(home):
    part = {"type": "ContentPart", "payload": {"type": "text", "text": "Found it"}}
    message = {"type": "SubagentEvent", "payload": {"task_tool_call_id": "c3", "event": part}}
    append(FIXTURES["kimi-cli"].write(home), {"message": message})
    assert read_one("kimi", home).events[-1] == Reply("Found it", subagent="c3")
