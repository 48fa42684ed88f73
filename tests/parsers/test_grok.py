import pytest

from cockpit.model import Compaction, Prompt, Result, Usage
from cockpit.parsers import parser_for
from cockpit.parsers.base import Places, Presence
from support.stores import FIXTURES, append, find, read_all, read_one, write_file

FOLDER = ".grok/sessions/C%3A%5Cwork%5Cshop/s1"


def update(kind, **fields):
    """As old versions wrote it, with no envelope."""
    return {"update": {"sessionUpdate": kind} | fields}


def prompt(text, **meta):
    return update("user_message_chunk", content={"text": text}, _meta=meta)


@pytest.fixture
def read(home):
    def read_updates(*updates):
        write_file(home / FOLDER / "updates.jsonl", updates)
        return read_one("grok", home)

    return read_updates


def test_chunks_join_within_a_prompt_and_the_hosts_own_are_left_out(read):
    chunks = [
        prompt("Fix ", promptIndex=0),
        prompt("it", promptIndex=0),
        prompt("Now", promptIndex=1),
    ]
    assert read(*chunks, prompt("Wake up", hostTurn=True)).texts(Prompt) == ["Fix it", "Now"]


def test_a_rewind_goes_by_groks_own_count_of_prompts(read):
    prompts = [prompt(f"Prompt {index}", promptIndex=index) for index in (0, 2, 3)]
    rewind = update("rewind_marker", target_prompt_index=2)
    assert read(*prompts, rewind, prompt("New")).texts(Prompt) == ["Prompt 0", "New"]


@pytest.mark.parametrize("order", [1, -1])
def test_the_two_records_of_a_compaction_count_once(read, order):
    both = [update("compaction_checkpoint"), update("auto_compact_completed", tokens_after=900)]
    found = read(prompt("Go", totalTokens=50_000), *both[::order])
    assert (found.of(Compaction), found.tokens) == ([Compaction(True, 900)], 900)


def test_a_call_with_no_last_line_in_a_cancelled_turn_was_interrupted(read):
    calls = [update("tool_call", toolCallId=name) for name in "ab"]
    ended = update("tool_call_update", toolCallId="a", status="completed")
    found = read(*calls, ended, update("turn_completed", stop_reason="cancelled"))
    assert (found.outcomes, found.tally.activity) == (["ok", "interrupted"], "idle")


def test_output_given_as_bytes_is_text(read):
    raw = {"type": "Bash", "output": list("실패".encode()), "exit_code": 1}
    found = read(update("tool_call_update", status="completed", rawOutput=raw))
    assert (found.texts(Result), found.outcomes) == (["실패"], ["failed"])


def test_without_figures_in_the_log_the_meter_follows_the_signals(home, read):
    found = read(prompt("Go"))
    for tokens in (1000, 2000):
        write_file(home / FOLDER / "signals.json", {"contextTokensUsed": tokens})
        append(found.source.path, update("turn_completed"))
        assert [usage.tokens for usage in found.again().of(Usage)] == [tokens]


def test_the_folder_comes_from_the_summary_then_the_cwd_file_then_the_name(home, read):
    assert read(prompt("Go")).info.cwd == "C:\\work\\shop"
    write_file((home / FOLDER).with_name(".cwd"), "/work/long\n")
    assert read(prompt("Go")).info.cwd == "/work/long"
    write_file(home / FOLDER / "summary.json", {"info": {"cwd": "/work/said"}})
    assert read(prompt("Go")).info.cwd == "/work/said"


def test_a_subagent_has_a_parent_and_a_fork_has_none(home):
    summaries = {"child": {"session_kind": "subagent"}, "fork": {"parent_session_id": "s1"}}
    for name, summary in summaries.items():
        write_file((home / FOLDER).with_name(name) / "updates.jsonl", [prompt("Go")])
        write_file((home / FOLDER).with_name(name) / "summary.json", summary)
    write_file(home / FOLDER / "subagents/child/meta.json", {})
    found = read_all("grok", home)
    assert (found["child"].info.parent, found["fork"].info.parent) == ("s1", "")


def test_the_log_of_updates_beats_the_chat_history(home):
    FIXTURES["grok-chat"].write(home)
    updates = FIXTURES["grok"].write(home)
    assert [source.path for source in find("grok", home)] == [updates]


def test_a_turn_that_failed_says_why_and_notices_to_the_screen_are_not_skipped(read):
    notice = {"method": "_x.ai/session/update", "params": update("a_new_notice")}
    end = update("turn_completed", stop_reason="error", agent_result="No credits left")
    found = read(prompt("Go"), update("background_tasks"), notice, end)
    assert (found.tally.wants.first.text, found.skipped) == ("No credits left", 0)


def test_running_sessions_are_listed_only_where_grok_keeps_the_list(home):
    parser, places = parser_for("grok"), Places(home, {})
    FIXTURES["grok"].write(home)
    assert parser.presence_folder(places) is None
    listed = [{"session_id": "s1", "pid": 41, "cwd": "/work/shop"}, {"session_id": "s2", "pid": -1}]
    write_file(home / ".grok/active_sessions.json", listed)
    assert parser.presence_folder(places) == home / ".grok"
    assert parser.running(places) == [Presence("s1", 41, "unknown", cwd="/work/shop")]
