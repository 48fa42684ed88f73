import json
import uuid

import pytest
import zstandard

from cockpit.model import Call, Edit, Interrupt, Prompt, Reply, Usage
from cockpit.parsers import parser_for
from cockpit.parsers.base import Places, UnreadableError
from support.stores import find, read_all, read_one, write_file
from support.transcripts import Codex

TWO_COMMANDS = 'await tools.exec_command({cmd: "make"}); await tools.exec_command({cmd: "ls"})'


@pytest.fixture
def talk(home):
    return Codex(home).prompt("Fix the build")


@pytest.fixture
def read(home):
    return lambda: read_one("codex", home)


def base(talk):
    """What a file that continues `talk` from its present end says of it."""
    return {"thread_id": talk.path.stem[-36:], "end_byte_offset": talk.path.stat().st_size}


def script(talk, text, items, output):
    talk.line("response_item", type="custom_tool_call", name="exec", call_id="c1", input=text)
    for number, (command, code) in enumerate(items):
        argv = ["/bin/bash", "-lc", command]
        talk.item(type="CommandExecution", id=f"exec-{number}", command=argv, exit_code=code)
    talk.line("response_item", type="custom_tool_call_output", call_id="c1", output=output)


def test_the_context_is_the_last_request_and_never_the_running_total(talk, read):
    last = {"input_tokens": 61_000, "cached_input_tokens": 30_000, "total_tokens": 61_200}
    info = {"last_token_usage": last, "total_token_usage": {"total_tokens": 900_000}}
    for each in (info, info, None):
        talk.line("event_msg", type="token_count", info=each)
    assert [usage.tokens for usage in read().of(Usage)] == [61_200]


def test_the_scale_leaves_out_the_fixed_prompt(home):
    scale = parser_for("codex").scale(Usage(61_200, 258_400), Places(home, {}), "")
    assert (scale.window, scale.baseline, scale.estimated) == (258_400, 12_000, False)


def test_a_compaction_leaves_an_estimate_and_repeats_no_prompt(talk, read):
    talk.reply("First.", 200_000).line("compacted", replacement_history=[{"role": "user"}])
    talk.line("response_item", type="message", role="assistant", content=[{"text": "A summary"}])
    info = {"last_token_usage": {"input_tokens": 0, "total_tokens": 5000}}
    talk.line("event_msg", type="token_count", info=info)
    tally = read().tally
    assert (tally.compactions, tally.usage.tokens, tally.usage.estimated) == (1, 5000, True)
    assert read().texts(Prompt | Reply) == ["Fix the build", "First."]


def test_injected_text_is_no_prompt_and_a_repeated_prompt_is_two(home, read):
    talk = Codex(home)
    for text in ("# AGENTS.md instructions", "<environment_context>x</environment_context>"):
        talk.line("response_item", type="message", role="user", content=[{"text": text}])
    talk.prompt("again").prompt("again")
    assert read().texts(Prompt) == ["again", "again"]


def test_a_script_counts_as_the_tools_that_it_ran(talk, read):
    script(talk, TWO_COMMANDS, [("make", 2), ("ls", 0)], "Script completed\nOutput:\n")
    assert (read().subjects, read().outcomes) == (["make", "ls"], ["failed", "ok"])


def test_a_patch_that_a_script_failed_at_is_a_failed_edit(talk, read):
    patch = json.dumps("*** Begin Patch\n*** Update File: a.py\n@@\n-old\n+new\n*** End Patch")
    script(talk, f"await tools.apply_patch({patch})", [], "Script failed\nOutput:\nNo such lines")
    assert (read().of(Call)[0].edits, read().outcomes) == (
        (Edit("a.py", "old", "new"),),
        ["failed"],
    )


def test_a_direct_call_with_both_an_item_and_an_output_has_one_result(talk, read):
    talk.line("response_item", type="function_call", name="exec_command", call_id="c1")
    talk.item(type="CommandExecution", id="c1", command=["make"], exit_code=2)
    talk.line("response_item", type="function_call_output", call_id="c1", output="Exit code: 2")
    assert (len(read().of(Call)), read().outcomes) == (1, ["failed"])


def test_the_persons_own_command_is_no_call_and_escape_is_an_interrupt(talk, read):
    talk.item(type="CommandExecution", id="u1", command=["ls"], source="user_shell", exit_code=0)
    talk.line("event_msg", type="turn_aborted", reason="interrupted")
    assert [type(event) for event in read().events] == [Prompt, Interrupt]


def test_a_fork_inherits_only_what_came_before_it(home, talk):
    talk.bash("make", failed=True)
    fork = Codex(home, history_base=base(talk)).prompt("Another way")
    talk.prompt("Later, in the parent")
    found = read_all("codex", home)[fork.id]
    assert (found.texts(Prompt), found.outcomes) == (["Fix the build", "Another way"], ["failed"])
    talk.path.unlink()
    assert read_one("codex", home).last.incomplete


def test_rewinds_make_one_session_of_a_chain_of_files(home, talk, read):
    for number in range(2):
        kept = base(talk)
        talk.prompt("Wrong turn")
        talk = Codex(home, talk.id, suffix=f"_{uuid.UUID(int=number)}", history_base=kept)
        talk.prompt(f"Right turn {number}")
    assert read().texts(Prompt) == ["Fix the build", "Right turn 0", "Right turn 1"]


def test_a_file_that_is_its_own_base_ends(home, read):
    session = str(uuid.uuid4())
    Codex(home, session, history_base={"thread_id": session, "end_byte_offset": 1}).prompt("Hello")
    assert (read().texts(Prompt), read().last.incomplete) == (["Hello"], True)


def test_an_old_fork_keeps_its_own_id(home, talk):
    fork = Codex(home).raw(talk.path.read_text("utf-8")).prompt("Another way")
    assert read_all("codex", home)[fork.id].texts(Prompt) == ["Fix the build", "Another way"]


def test_a_subagent_belongs_to_its_parent_and_repeats_none_of_it(home, talk):
    child = Codex(home, parent_thread_id=talk.id, subagent_history_start_ordinal=3)
    child.prompt("Fix the build").bash("ls")
    found = read_all("codex", home)[child.id]
    assert (found.info.parent, found.texts(Prompt)) == (talk.id, [])
    assert found.tally.subagents.total.calls == 1


def test_a_compressed_or_archived_rollout_is_the_same_source(home, talk, read):
    before, data = read(), talk.path.read_bytes()
    talk.path.unlink()
    packed = write_file(home / f".codex/archived_sessions/{talk.path.name}.zst", "")
    packed.write_bytes(zstandard.compress(data[:100]) + zstandard.compress(data[100:]))
    assert (read().source.key, read().events) == (before.source.key, before.events)
    packed.write_bytes(b"not zstd")
    with pytest.raises(UnreadableError):
        read()


def test_renaming_a_thread_changes_its_stamp_alone(home, talk):
    other = Codex(home).prompt("Hello")
    before = set(find("codex", home))
    write_file(home / ".codex/session_index.jsonl", [{"id": other.id, "thread_name": "Greeting"}])
    assert [source.part for source in set(find("codex", home)) - before] == [other.id]


def test_a_failed_script_may_have_escapes_that_json_lacks(talk, read):
    script(talk, r'await tools.exec_command({cmd: "echo \x41"})', [], "Script failed\nOutput:\n")
    assert (read().subjects, read().outcomes) == ([r"echo \x41"], ["failed"])


@pytest.mark.parametrize("has_item", [True, False])
def test_a_polled_command_fails_once(talk, read, has_item):
    def line(kind, call, **fields):
        talk.line("response_item", type=kind, call_id=call, **fields)

    line("function_call", "run", name="exec_command", arguments='{"cmd": "make"}')
    line("function_call_output", "run", output="Process running with session ID 5\nOutput:\n")
    line("function_call", "poll", name="write_stdin", arguments='{"session_id": 5}')
    if has_item:
        talk.item(type="CommandExecution", id="run", command=["make"], exit_code=2)
    line("function_call_output", "poll", output="Process exited with code 2\nOutput:\nboom")
    assert read().outcomes.count("failed") == 1
