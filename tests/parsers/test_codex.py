import json
import uuid

import pytest
import zstandard

from cockpit.model import Call, Edit, Interrupt, Prompt, Quota, Reply, Result, TurnEnd, Usage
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


def test_a_command_ends_in_the_poll_that_saw_it_exit(talk, read):
    running = "Wall time: 1.0 seconds\nProcess running with session ID 5\nOutput:\n"
    talk.call("exec_command", '{"cmd": "make"}', running + "cc cart.c\n")
    talk.call("write_stdin", '{"session_id": 5}', running + "error: no cart.h\n")
    talk.call("write_stdin", '{"session_id": 5}', "Process exited with code 2\nOutput:\n")
    found = read()
    *_, ending = (result for result in found.of(Result) if result.call == found.of(Call)[0].id)
    assert (ending.outcome, ending.exit_code) == ("failed", 2)
    assert ending.text == "cc cart.c\nerror: no cart.h\n"
    assert (found.tally.main.total.failed, found.tally.main.open) == (1, {})


@pytest.mark.parametrize(
    ("output", "ending"),
    [
        (
            "Command: sh -c 'echo\nOutput:'\nChunk ID: a1\nProcess exited with code 3\nOutput:\nno",
            ("failed", 3, "no"),
        ),
        ("Command blocked by PreToolUse hook: no", ("denied", None, "Command blocked by")),
    ],
)
def test_other_forms_of_a_result(talk, read, output, ending):
    talk.call("exec_command", '{"cmd": "make"}', output)
    (result,) = read().of(Result)
    assert (result.outcome, result.exit_code, result.text[:18]) == ending


def test_a_call_tells_its_folder_and_its_sandbox_without_noise(talk, read):
    escalated = {"workdir": "/work/shop/web", "sandbox_permissions": "require_escalated"}
    for arguments in ({"workdir": "/work/shop", "yield_time_ms": 1000}, escalated):
        talk.call("exec_command", json.dumps({"cmd": "make", **arguments}), "ok")
    plain, other = read().of(Call)
    assert (plain.folder, plain.unsandboxed, plain.detail) == ("", False, "")
    assert (other.folder, other.unsandboxed) == ("/work/shop/web", True)


def test_a_remark_leaves_it_working_and_an_error_ends_the_turn_once(talk, read):
    talk.line("event_msg", type="agent_message", message="Testing now.", phase="commentary")
    assert read().tally.activity == "working"
    talk.line("event_msg", type="error", message="No credit").line(
        "event_msg", type="task_complete"
    )
    assert [end.error for end in read().of(TurnEnd)] == ["No credit"]


def test_quotas_plans_and_the_branch_are_read(home, read):
    talk = Codex(home, git={"branch": "fix/cart"}).prompt("Plan it")
    window = {"used_percent": 61, "window_minutes": 300, "resets_at": 1_800_000_000}
    talk.line("event_msg", type="token_count", rate_limits={"primary": window, "secondary": None})
    talk.item(type="Plan", text="# Split the cart").reply("Shall I?").line("compacted")
    found = read()
    assert found.tally.quotas == (Quota(300, 61, 1_800_000_000),)
    assert (found.info.branch, found.texts(Reply)) == ("fix/cart", ["# Split the cart", "Shall I?"])


def test_attachments_are_not_the_prompt_and_a_picture_alone_is_one(home, read):
    files = "\n# Files mentioned by the user:\n\n## a.png: /a.png\n\n## My request for Codex:\n"
    talk = Codex(home).prompt(files + "Centre it")
    talk.line("event_msg", type="user_message", message="", local_images=["/b.png"])
    assert [(p.text, p.pictures) for p in read().of(Prompt)] == [("Centre it", 0), ("", 1)]


@pytest.mark.parametrize("role", [{"other": "guardian"}, "memory_consolidation"])
def test_a_thread_of_its_own_housekeeping_is_no_conversation(home, read, role):
    Codex(home, source={"subagent": role}).prompt("Judge this action").reply("allow")
    assert (read().info.internal, read().events) == (True, [])


def test_a_rewind_into_a_new_file_tells_what_it_undid(home, talk):
    cut = base(talk.reply("Done."))
    talk.prompt("A mistake")
    Codex(home, talk.id, suffix=f"_{uuid.uuid4()}", history_base=cut).prompt("Instead")
    (source,) = find("codex", home)
    assert [event.text for event in parser_for("codex").read(source).rewound] == ["A mistake"]


def test_it_works_until_its_turn_is_complete_unless_it_asks_for_leave(talk, read):
    talk.line("event_msg", type="task_started").item(type="AgentMessage", content="Testing.")
    assert read().tally.activity == "working"
    asked = {"name": "request_permissions", "arguments": '{"reason": "the network"}'}
    talk.line("response_item", type="function_call", call_id="c1", **asked)
    assert read().tally.wants.first.text == "the network"
