import pytest

from cockpit.model import Call, Compaction, Interrupt, Prompt, Reply, TurnEnd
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


def loop(kind, **fields):
    return {"type": "context.append_loop_event", "event": {"type": kind} | fields}


def after(home, *records):
    append(FIXTURES["kimi"].write(home), *records)
    return read_one("kimi", home)


SLEEP = loop("tool.call", toolCallId="c9", name="Bash", args={"command": "sleep 9", "cwd": "api"})


def test_an_approval_is_open_until_it_is_resolved(home):
    asked = {"type": "interaction.request", "id": "i1", "kind": "approval", "toolCallId": "c9"}
    read = after(home, SLEEP, asked)
    assert (read.tally.wants.first.text, read.of(Call)[-1].folder) == ("sleep 9", "api")
    append(read.source.path, {"type": "interaction.resolved", "id": "i1"})
    assert (read.again().tally.wants.first, read.tally.activity) == (None, "working")


def test_a_command_stopped_with_esc_is_no_failure_and_the_stop_counts_once(home):
    result = {"output": "so far\nInterrupted by user", "isError": True}
    ended = loop("tool.result", toolCallId="c9", result=result)
    read = after(
        home, SLEEP, {"type": "turn.cancel"}, ended, {"type": "turn.ended", "reason": "cancelled"}
    )
    assert (read.outcomes[-1], len(read.of(Interrupt))) == ("interrupted", 1)


@pytest.mark.parametrize(
    ("record", "last"),
    [
        ({"type": "turn.ended", "reason": "failed", "error": {"message": "429"}}, TurnEnd("429")),
        ({"type": "turn.ended", "reason": "blocked"}, TurnEnd()),
        ({"type": "turn.cancel", "target": "queued"}, None),
    ],
)
def test_a_turn_ends_as_the_log_says(home, record, last):
    read = after(home, SLEEP, record)
    assert read.events[-1] == (last or read.of(Call)[-1])


def test_the_window_is_that_of_the_alias_in_the_settings_and_bookkeeping_is_known(home):
    models = '[models.a]\nmax_context_size = 1000\n[models."x/b"]\nmax_context_size = 64000'
    write_file(home / ".kimi-code/config.toml", models)
    own = [
        {"type": kind} for kind in ("agent.turn.ended", "token_counting.measured", "profile.bind")
    ]
    request = {"type": "llm.request", "model": "k3", "modelAlias": "x/b"}
    read = after(home, *own, request, loop("step.end", usage={"inputOther": 9}))
    assert (read.tally.usage.window, read.skipped) == (64_000, 0)
