import pytest

from cockpit.model import Prompt, Result, TurnEnd
from support.stores import FIXTURES, append, find, read_one, write_file


def event(kind, agent=None, **data):
    return {"type": kind, "agentId": agent, "data": data}


@pytest.fixture
def read(home):
    def read_with(*events):
        append(FIXTURES["copilot"].write(home), *events)
        return read_one("copilot", home)

    return read_with


def test_a_subagents_events_stay_out_of_the_meter_and_the_main_counts(read):
    tally = read(
        event("user.message", "a1", content="Look around", source="agent-s1"),
        event("session.usage_record", "a1", usage={"inputTokens": 7}),
        event("tool.execution_start", "a1", toolCallId="c9", toolName="grep"),
    ).tally
    assert (tally.usage.tokens, tally.prompts, tally.activity) == (4200, 1, "idle")
    assert (tally.main.total.calls, tally.subagents.total.calls) == (2, 1)


def test_a_turn_ends_once_and_not_after_each_step(read):
    assert len(read(event("assistant.turn_end")).of(TurnEnd)) == 1


def test_an_abort_ends_the_open_calls(read):
    found = read(event("tool.execution_start", toolCallId="c9", toolName="bash"), event("abort"))
    assert (found.outcomes[2:], found.tally.activity) == (["interrupted"], "idle")


def test_what_copilot_sends_in_the_persons_name_is_no_prompt(read):
    assert len(read(event("user.message", content="Go on", source="autopilot")).of(Prompt)) == 1


def test_the_stated_exit_code_and_refusals(read):
    found = read(
        event("tool.execution_complete", success=True, shellExecution={"exitCode": 1}),
        event("tool.execution_complete", success=False, error={"code": "rejected"}),
        event("tool.execution_complete", success=False, error={"code": "failure"}),
    )
    assert found.outcomes[2:] == ["failed", "rejected", "failed"]


def test_a_compaction_counts_if_it_worked_and_its_size_includes_the_system_prompt(read):
    sizes = {"postCompactionTokens": 300, "conversationTokens": 300, "systemTokens": 1000}
    found = read(
        *(event("session.compaction_complete", success=ok, **sizes) for ok in (False, True))
    )
    assert (found.tally.compactions, found.tokens) == (1, 1300)


def test_its_own_estimate_is_used_only_where_no_request_was_recorded(home, read):
    shutdown = event("session.shutdown", currentTokens=9000)
    found = read(shutdown)
    assert found.tokens == 4200
    write_file(found.source.path, [shutdown])
    assert (found.again().tokens, found.tally.usage.estimated) == (9000, True)


def test_the_newest_layout_of_a_session_wins(home):
    FIXTURES["copilot-document"].write(home)
    events = next(iter(FIXTURES["copilot"].files.values()))
    flat = write_file(home / ".copilot/session-state/s1.jsonl", events)
    read = read_one("copilot", home)
    assert (read.source.path, read.info.id, read.tokens) == (flat, "s1", 4200)
    newest = FIXTURES["copilot"].write(home)
    assert [source.path for source in find("copilot", home)] == [newest]


def test_a_rename_is_noticed_and_a_broken_description_does_no_harm(read):
    found = read()
    for text, title in (("name: 'A: b'\n", "A: b"), ("name: [", "")):
        stamp = found.source.stamp
        write_file(found.source.path.with_name("workspace.yaml"), text)
        assert (found.again().info.title, found.source.stamp == stamp) == (title, False)


def test_a_permission_prompt_is_open_until_it_is_answered_and_a_no_keeps_its_reason(read, home):
    about = {"kind": "shell", "toolCallId": "c9", "fullCommandText": "rm -r out"}
    found = read(
        event("tool.execution_start", toolCallId="c9", toolName="bash"),
        event("permission.requested", requestId="r1", permissionRequest=about),
    )
    assert (found.tally.wants.first.kind, found.tally.wants.first.text) == (
        "permission",
        "rm -r out",
    )
    no = {"kind": "denied-interactively-by-user", "feedback": "keep the logs"}
    append(found.source.path, event("permission.completed", requestId="r1", result=no))
    assert found.again().tally.wants.first is None
    append(found.source.path, event("tool.execution_complete", toolCallId="c9", success=False))
    assert found.again().events[-1] == Result("c9", "rejected", said="keep the logs")


def test_it_has_exited_from_its_shutdown_until_it_is_resumed_and_follows_the_branch(read):
    found = read(event("session.shutdown"))
    assert found.tally.has_exited
    append(found.source.path, event("session.resume", context={"cwd": "/work/b", "branch": "fix"}))
    assert (found.again().tally.has_exited, found.tally.activity) == (False, "idle")
    assert (found.info.cwd, found.info.moved_to, found.info.branch) == (
        "/work/shop",
        ("/work/b",),
        "fix",
    )


@pytest.mark.parametrize("between", [[], [event("assistant.turn_end")]])
def test_an_error_stops_a_turn_and_one_after_the_reply_does_not(read, between):
    error = event("session.error", message="Quota spent")
    assert read(error).tally.wants.first is None
    stopped = read(event("user.message", content="More"), *between, error)
    assert stopped.events[-1] == TurnEnd("Quota spent")
