import json
import os
import uuid

import pytest

from cockpit.model import Call, Compaction, Interrupt, Prompt, Reply, Result, TurnEnd, Usage
from cockpit.parsers import parser_for
from cockpit.parsers.base import Places
from cockpit.parsers.shared import lines
from cockpit.parsers.shared.folders import dashed
from support.stores import find, read_all, read_one, write_file
from support.transcripts import Claude

TEXT = {"type": "text", "text": "Done."}


@pytest.fixture
def talk(home):
    return Claude(home).prompt("Fix the build")


@pytest.fixture
def read(home):
    return lambda: read_one("claude", home)


def test_the_context_is_the_newest_request_with_both_caches(talk, read):
    usage = {"input_tokens": 1, "cache_creation_input_tokens": 20, "cache_read_input_tokens": 300}
    talk.reply("First.", 90_000).block(TEXT, usage=usage | {"output_tokens": 4000})
    assert read().tokens == 321


def test_the_context_is_unknown_before_a_reply_and_survives_an_api_error(talk, read):
    assert read().tokens is None
    talk.reply("First.", 30_000).block(TEXT, usage=None).block(TEXT, usage={"input_tokens": 0})
    talk.block({"text": "API Error: 529"}, 1, model="<synthetic>")
    assert read().tokens == 30_000
    assert "API Error: 529" not in read().texts(Reply)


@pytest.mark.parametrize("after", [4000, None])
def test_after_a_compaction_the_context_is_its_estimate_or_unknown(talk, read, after):
    talk.reply("First.", 150_000).compact(after, "auto").prompt("So far", isCompactSummary=True)
    found = read()
    assert found.tokens == after
    assert not after or found.tally.usage.estimated
    assert [event.automatic for event in found.of(Compaction)] == [True]
    assert found.texts(Prompt) == ["Fix the build"]


def test_an_advisor_turn_counts_its_last_message_pass(talk, read):
    passes = [("message", 40_000), ("message", 41_000), ("advisor_message", 9)]
    iterations = [{"type": kind, "input_tokens": tokens} for kind, tokens in passes]
    talk.block(TEXT, usage={"input_tokens": 81_000, "iterations": iterations})
    assert read().tokens == 41_000


def test_one_response_on_several_lines_has_one_usage_and_every_call(talk, read):
    for number in range(3):
        talk.block({"type": "tool_use", "id": f"t{number}", "name": "Bash"}, 5000, id="msg_1")
    assert (len(read().of(Usage)), len(read().of(Call))) == (1, 3)
    talk.block(TEXT, 5100, id="msg_1")
    assert (read().tokens, {usage.id for usage in read().of(Usage)}) == (5100, {"msg_1"})


def test_more_than_200k_tokens_disprove_a_200k_window(home):
    usages = (Usage(tokens, model="claude-opus-4-6") for tokens in (150_000, 230_000))
    small, large = (parser_for("claude").scale(usage, Places(home, {}), "") for usage in usages)
    assert (small.window, small.estimated) == (200_000, True)
    assert large.window > 230_000


def test_two_sessions_in_one_folder_have_their_own_readings(home, talk):
    talk.reply("First.", 90_000)
    cleared = Claude(home).prompt("Something new")
    found = read_all("claude", home)
    assert (found[talk.id].tokens, found[cleared.id].tokens) == (90_000, None)


def test_an_inline_subagent_stays_out_of_the_meter_and_the_main_counts(home, talk, read):
    talk.reply("Delegating.", 30_000)
    Claude(home, talk.id, isSidechain=True).prompt("Look around").bash("ls", tokens=7000)
    tally = read().tally
    assert (tally.usage.tokens, tally.prompts) == (30_000, 1)
    assert (tally.main.total.calls, tally.subagents.total.calls) == (0, 1)


@pytest.mark.parametrize("folder", ["", "{session}/subagents"])
def test_a_subagent_in_its_own_file_belongs_to_its_parent(home, talk, folder):
    path = talk.path.parent / folder.format(session=talk.id) / "agent-a1.jsonl"
    Claude(home, talk.id, path=path, isSidechain=True).prompt("Look around").bash("ls")
    child = read_all("claude", home)["agent-a1"]
    assert (child.info.parent, child.tokens, child.tally.subagents.total.calls) == (
        talk.id,
        None,
        1,
    )


def test_a_compaction_run_and_a_warm_up_are_no_conversation(home, talk):
    talk.subagent("acompact-1").prompt("Summarise").reply("A summary.")
    talk.subagent("a2").reply("I am ready to help.")
    found = read_all("claude", home).values()
    assert [one.info.id for one in found if one.tally.has_conversation] == [talk.id]


def test_a_fork_is_whole_under_its_own_id_and_keeps_the_ids_of_its_calls(home, talk):
    talk.bash("make", failed=True)
    fork = Claude(home).raw(talk.path.read_text("utf-8"))
    fork.tip = talk.tip
    fork.prompt("Another way")
    found = read_all("claude", home)
    assert found[fork.id].texts(Prompt) == ["Fix the build", "Another way"]
    assert found[fork.id].of(Call) == found[talk.id].of(Call)


def test_a_row_that_is_written_twice_counts_once(talk, read):
    talk.bash("make").raw(talk.path.read_text("utf-8"))
    assert (read().texts(Prompt), read().subjects) == (["Fix the build"], ["make"])


def test_a_rewind_takes_back_what_was_already_read(talk, read):
    kept = talk.reply("First.", 10_000).tip
    talk.prompt("Wrong turn").bash("rm notes", tokens=50_000)
    found = read()
    talk.tip = kept
    talk.prompt("Right turn")
    assert found.again().texts(Prompt) == ["Fix the build", "Right turn"]
    assert (found.subjects, found.tokens) == ([], 10_000)


@pytest.mark.parametrize("order", [1, -1])
def test_a_rewind_can_take_back_the_first_prompt(home, read, order):
    first = {"turnPosition": {"turnIndex": 1}}
    talk = Claude(home).prompt("Wrong start", **first).reply("First.")
    rewound = {"type": "last-prompt", "leafUuid": str(uuid.UUID(int=0)), "explicit": True}
    marks = [lambda: talk.prompt("Start over", **first), lambda: talk.record(rewound)][::order]
    marks[0]()
    found = read()
    assert "Wrong start" in found.texts(Prompt)
    marks[1]().reply("Second.")
    assert found.again().texts(Prompt | Reply) == ["Start over", "Second."]


def test_an_old_version_that_starts_afresh_in_the_same_file_keeps_both_parts(talk, read):
    talk.tip = None
    talk.prompt("After /clear")
    assert read().texts(Prompt) == ["Fix the build", "After /clear"]


def test_parallel_results_branch_without_losing_one(talk, read):
    asked = talk.tip
    for name in ("a", "b"):
        talk.tip = asked
        talk.read(name)
    assert (read().subjects, read().outcomes) == (["a", "b"], ["ok", "ok"])


def test_a_prompt_queued_during_a_turn_is_a_prompt(talk, read):
    talk.row("attachment", attachment={"type": "queued_command", "prompt": "And the tests"})
    notice = {"type": "queued_command", "prompt": "Done", "commandMode": "task-notification"}
    talk.row("attachment", attachment=notice)
    assert read().texts(Prompt) == ["Fix the build", "And the tests"]


@pytest.mark.parametrize(
    "text",
    [
        "<command-name>/compact</command-name><command-args>keep it short</command-args>",
        "<local-command-stdout>Compacted</local-command-stdout>",
        "<bash-input>ls</bash-input>",
        "<system-reminder>Mind the list</system-reminder>",
        "<ide_opened_file>cart.py</ide_opened_file>",
        "<task-notification>Finished</task-notification>",
        "[Request interrupted by user]",
    ],
)
def test_what_the_person_did_not_type_is_no_prompt(talk, read, text):
    talk.prompt(text)
    assert read().texts(Prompt) == ["Fix the build"]
    assert len(read().of(Interrupt)) == text.startswith("[Request")


def test_hook_output_and_copies_of_requests_give_no_events(talk, read):
    before = read().events
    talk.row("attachment", attachment={"type": "hook_additional_context", "content": ["A note"]})
    talk.record({"type": "api-request-blob", "message": {"role": "user", "content": "Again"}})
    assert (read().events, read().skipped) == (before, 0)


def test_each_way_that_a_call_can_end(talk, read):
    talk.bash("make", failed=True).reject("rm -r build", userFeedback="Keep that folder")
    talk.call("Edit", {}, "<tool_use_error>No such text</tool_use_error>", failed=True)
    talk.call("Bash", {}, "No", failed=True, toolDenialKind="permission-rule")
    talk.reject("sleep 60", toolCallEnded="stopped_during_run")
    assert read().outcomes == ["failed", "rejected", "invalid", "denied", "interrupted"]
    assert read().texts(Prompt)[-1] == "Keep that folder"


def test_spilled_output_is_read_from_the_sessions_own_folder_only(home, talk, read):
    write_file(talk.path.with_suffix("") / "tool-results/b1.txt", "the whole output")
    write_file(home / "private.txt", "not for the index")
    for path in ("/elsewhere/tool-results/b1.txt", home / "private.txt"):
        talk.bash("make", f"<persisted-output>\nFull output saved to: {path}\nPreview")
    spilled, refused = read().texts(Result)
    assert spilled == "the whole output"
    assert refused.endswith("Preview")


def test_the_persons_title_beats_a_later_one_of_the_model(talk, read):
    talk.record({"type": "custom-title", "customTitle": "Mine"}).title("The model's")
    assert read().info.title == "Mine"


def test_a_torn_last_line_waits_for_its_end(talk, read):
    first = talk.path.read_bytes()
    whole = talk.prompt("Second").path.read_bytes()
    talk.path.write_bytes(whole[: len(first) + 40])
    found = read()
    assert (found.texts(Prompt), found.skipped) == (["Fix the build"], 0)
    talk.path.write_bytes(whole)
    assert found.again().texts(Prompt) == ["Fix the build", "Second"]
    assert not found.last.replaces


@pytest.mark.parametrize("padding", [0, 2_000_000])
def test_a_rewrite_that_keeps_size_and_mtime_is_noticed(talk, read, padding):
    talk.reply("x" * padding).prompt("alpha").reply("x" * padding)
    found, before = read(), talk.path.stat()
    talk.path.write_bytes(talk.path.read_bytes().replace(b"alpha", b"gamma"))
    os.utime(talk.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert found.again().texts(Prompt) == ["Fix the build", "gamma"]


def test_a_large_file_that_was_cut_and_regrown_is_read_anew(talk, read):
    talk.reply("x" * 2_000_000)
    kept, tip = talk.path.read_bytes(), talk.tip
    talk.prompt("Wrong turn")
    found = read()
    talk.path.write_bytes(kept)
    talk.tip = tip
    talk.prompt("The right turn, which is longer")
    assert found.again().texts(Prompt) == ["Fix the build", "The right turn, which is longer"]


def test_a_line_of_many_megabytes_loses_its_image_and_the_middle_of_its_output(talk, read):
    image = {"type": "image", "source": {"type": "base64", "data": "QUJD" * 500_000}}
    talk.prompt([image, {"type": "text", "text": "See this"}])
    talk.bash("make", "head " + "x" * 3_000_000 + " tail")
    found = read()
    (output,) = found.texts(Result)
    assert found.texts(Prompt)[-1] == "See this"
    assert (output[:4], output[-4:], len(output) < 300_000) == ("head", "tail", True)


def test_a_line_past_the_limit_is_skipped_and_the_next_is_read(talk, read, monkeypatch):
    monkeypatch.setattr(lines, "LINE_LIMIT", 1000)
    talk.reply("x" * 5000).prompt("Still here")
    assert (read().texts(Prompt | Reply), read().skipped) == (["Fix the build", "Still here"], 1)


def test_the_folder_is_the_first_that_a_row_names_and_else_comes_from_the_slug(home):
    (project := home / "my-app").mkdir()
    named = Claude(home, cwd="/work/내 상점.v2").prompt("Hello").prompt("Again", cwd="/tmp")
    bare = home / ".claude/projects" / dashed(str(project)) / "bare.jsonl"
    write_file(bare, json.dumps({"type": "user", "message": {"content": "Hello"}}) + "\n")
    found = read_all("claude", home)
    assert (found[named.id].info.cwd, found["bare"].info.cwd) == ("/work/내 상점.v2", str(project))


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_dangling_and_looping_links_are_named_and_stop_nothing(home, talk):
    (dangling := talk.path.with_name("gone.jsonl")).symlink_to(home / "nothing")
    (loop := talk.path.with_name("loop.jsonl")).symlink_to(loop)
    problems = []
    assert [source.path for source in find("claude", home, problems)] == [talk.path]
    assert sorted(problems) == [f"{path}: not a regular file" for path in (dangling, loop)]


def test_an_unreadable_folder_is_named_and_stops_nothing(home, talk, monkeypatch):
    shut, scandir = Claude(home, cwd="/work/shut").prompt("Hello").path.parent, os.scandir

    def guarded(folder):
        if str(folder) == str(shut):
            raise PermissionError(13, "Permission denied")
        return scandir(folder)

    monkeypatch.setattr(os, "scandir", guarded)
    problems = []
    assert [source.path for source in find("claude", home, problems)] == [talk.path]
    assert problems == [f"{shut}: Permission denied"]


@pytest.mark.parametrize(
    ("text", "outcome", "said"),
    [
        ("This command requires approval", "denied", []),
        ("ls in '/etc' was blocked. For security, only the project may be listed.", "denied", []),
        ("Exit code 1\nThis command requires approval", "failed", []),
        (
            "The user doesn't want to proceed. The reason for the rejection:  use pnpm",
            "rejected",
            ["use pnpm"],
        ),
    ],
)
def test_older_versions_tell_a_refusal_by_its_text_alone(home, text, outcome, said):
    Claude(home).call("Bash", {"command": "ls"}, text, failed=True)
    read = read_one("claude", home)
    assert [event.outcome for event in read.events if isinstance(event, Result)] == [outcome]
    assert read.texts(Prompt) == said


def test_pasted_text_is_the_persons_without_its_tags(home):
    Claude(home).prompt('see <pasted_content id="7">a < b</pasted_content id="7"> here')
    assert read_one("claude", home).texts(Prompt) == ["see a < b here"]


@pytest.mark.parametrize("undone", ["Wrong turn", "<command-name>/review</command-name>"])
@pytest.mark.parametrize("then", [Claude.compact, lambda talk: talk.prompt("Right turn")])
def test_any_turn_can_be_rewound_by_whatever_comes_next(talk, read, undone, then):
    kept = talk.bash("ls").tip
    talk.prompt(undone).bash("rm notes")
    found = read()
    talk.tip = kept
    then(talk)
    assert found.again().subjects == ["ls"]


def test_a_tag_that_is_only_mentioned_takes_no_text_with_it(talk, read):
    mention = 'strip("<system-reminder>") and go on'
    added = "\n<system-reminder>\nBe brief.\n</system-reminder>"
    talk.prompt(mention + added).bash("grep", mention).bash("cat", "x\n<system-reminder>\nBe br")
    assert read().texts(Prompt | Result)[1:] == [mention, mention, "x"]


def test_a_reply_that_was_stopped_is_kept(talk, read):
    for text in ("Half an ess", "No response requested."):
        message = {"model": "<synthetic>", "content": [{"type": "text", "text": text}]}
        talk.row("assistant", message=message, isApiErrorMessage=False)
    assert read().texts(Reply) == ["Half an ess"]


def test_a_call_that_a_hook_blocked_is_denied_and_one_at_the_provider_ends(talk, read):
    talk.call("Bash", {"command": "rm"}, "PreToolUse:Bash hook error: not here", failed=True)
    talk.block({"type": "server_tool_use", "id": "s1", "name": "advisor", "input": {}})
    talk.block({"type": "advisor_tool_result", "tool_use_id": "s1", "content": {"text": "Wait."}})
    assert (read().outcomes, read().texts(Result)[-1]) == (["denied", "ok"], "Wait.")


@pytest.mark.parametrize(
    "text",
    [
        "Tool loaded.",
        "Operation stopped by hook: not on Fridays",
        "Unknown skill: deploy",
        "<system_instruction>\nYou run inside an app.\n</system_instruction>",
        "<command-name>/doctor</command-name>\n<command-message>doctor</command-message>",
        '<teammate-message teammate_id="team-lead">\n{"type": "shutdown"}\n</teammate-message>',
    ],
)
def test_what_the_harness_adds_is_no_prompt(talk, read, text):
    talk.prompt(text)
    assert read().texts(Prompt | Reply) == ["Fix the build"]


def test_a_bare_command_of_the_persons_names_the_session(home, read):
    talk = Claude(home)
    talk.prompt("<command-message>triage</command-message>\n<command-name>/triage</command-name>")
    talk.prompt("yes")
    assert read().tally.first_prompt == "/triage"
    talk.prompt("begin with the tickets about billing")
    assert read().tally.first_prompt == "/triage begin with the tickets about billing"


def test_a_picture_alone_is_a_prompt(talk, read):
    talk.prompt([{"type": "image"}, {"type": "image"}])
    assert [(prompt.text, prompt.pictures) for prompt in read().of(Prompt)][1:] == [("", 2)]


def test_a_result_tells_the_persons_words_and_whether_it_ran(talk, read):
    answers = 'User has answered your questions: "Port?"="8080", "Host?"="db". You can go on.'
    talk.call("AskUserQuestion", {}, answers).reject("rm -r x", userFeedback="keep it")
    talk.call("Bash", {}, "<tool_use_error>Sibling tool call errored</tool_use_error>", failed=True)
    talk.call("Bash", {}, "Hook PreToolUse:Bash denied this tool", failed=True)
    assert [(result.outcome, result.said, result.unrun) for result in read().of(Result)] == [
        ("ok", "8080\ndb", False),
        ("rejected", "keep it", False),
        ("invalid", "", True),
        ("denied", "", False),
    ]


def test_a_background_task_ends_with_its_notification(talk, read):
    talk.bash("make", "Command running in background with ID: b7. Output is being written to: x")
    ending = "<status>failed</status><summary>make failed with exit code 2</summary>"
    talk.prompt(f"<task-notification><task-id>b7</task-id>{ending}</task-notification>")
    began, ended = read().of(Result)
    assert (began.background, ended.background) == ("b7", "")
    assert (ended.call, ended.outcome, ended.exit_code) == (began.call, "failed", 2)


def test_an_api_error_and_a_plan_are_what_the_session_waits_on(talk, read):
    talk.call("ExitPlanMode", {"plan": "Split the cart"}, None)
    assert (read().tally.wants.first.kind, read().subjects) == ("plan", ["Split the cart"])
    error = 'API Error: 529 {"error": {"type": "busy", "message": "Overloaded"}}'
    talk.reply("Done.").row("assistant", message={"content": error}, isApiErrorMessage=True)
    assert [end.error for end in read().of(TurnEnd)] == ["", "API Error: 529 Overloaded"]


def test_a_session_knows_its_branch_its_model_its_moves_and_its_start(home, read):
    talk = Claude(home).prompt("x" * 4000, gitBranch="main").reply("Yes.", 31_000)
    talk.record({"type": "relocated", "relocatedCwd": "/work/web"})
    talk.prompt("on", gitBranch="fix/cart").prompt("off", gitBranch="HEAD").compact(None)
    found = read()
    assert (found.info.branch, found.info.moved_to, found.skipped) == (
        "fix/cart",
        ("/work/web",),
        0,
    )
    assert (found.tally.model, found.tally.tokens_at_start) == ("claude-opus-4-6", 30_000)


def test_the_leads_brief_is_a_prompt_and_a_teammates_report_is_its_own(home, read):
    talk = Claude(home, teamName="release", agentName="builder")
    for sender, text in (("team-lead", "Build it."), ("tester", "All green.")):
        talk.prompt(f'<teammate-message teammate_id="{sender}">\n{text}\n</teammate-message>')
    found = read()
    assert (found.info.name, found.tally.first_prompt) == ("builder", "Build it.")
    assert [(reply.subagent, reply.text) for reply in found.of(Reply)] == [("tester", "All green.")]


def test_a_summary_is_the_title_only_of_the_session_that_it_ends_in(talk, read):
    talk.record({"type": "summary", "summary": "Avatars", "leafUuid": "elsewhere"})
    assert read().info.title == ""
    talk.prompt("more", uuid="elsewhere")
    assert read().info.title == "Avatars"


@pytest.mark.parametrize(
    ("model", "settings", "window", "compacts_at"),
    [
        ("claude-sonnet-4-5-20250929", {}, 200_000, None),
        ("claude-3-7-sonnet-20250219", {}, 200_000, None),
        ("anthropic/claude-sonnet-4.6", {}, 200_000, 167_000),
        ("us.anthropic.claude-opus-4-8-v1:0", {}, 400_000, 367_000),
        ("claude-opus-4-6[1m]", {}, 1_000_000, None),
        ("claude-opus-4-6", {"model": "opus[1m]"}, 1_000_000, None),
        ("claude-sonnet-4-6", {"model": "opus[1m]"}, 200_000, 167_000),
        ("glm-5.2", {}, 1_000_000, 967_000),
        ("glm-5.2", {"env": {"CLAUDE_CODE_MAX_CONTEXT_TOKENS": "128000"}}, 128_000, 95_000),
        ("claude-opus-5", {"env": {"CLAUDE_CODE_MAX_CONTEXT_TOKENS": "128000"}}, 400_000, 367_000),
        ("claude-opus-5", {"env": {"CLAUDE_CODE_DISABLE_1M_CONTEXT": "1"}}, 200_000, 167_000),
        ("claude-opus-5", {"env": {"DISABLE_AUTO_COMPACT": "1"}}, 1_000_000, None),
        ("claude-opus-5", {"autoCompactEnabled": False}, 1_000_000, None),
        ("claude-opus-5", {"env": {"CLAUDE_CODE_AUTO_COMPACT_WINDOW": "50000"}}, 100_000, 67_000),
        ("claude-opus-5", {"env": {"CLAUDE_CODE_AUTO_COMPACT_WINDOW": "300k"}}, 300_000, 267_000),
        ("claude-opus-5", {"autoCompactWindow": 50_000}, 400_000, 367_000),
        (
            "claude-opus-5@20260601",
            {
                "autoCompactWindow": 200_000,
                "modelSettings": {"claude-opus-5": {"autoCompactWindow": "auto"}},
            },
            400_000,
            367_000,
        ),
    ],
)
def test_the_window_is_the_one_that_claude_code_shows(home, model, settings, window, compacts_at):
    write_file(home / ".claude/settings.json", json.dumps(settings))
    scale = parser_for("claude").scale(Usage(60_000, model=model), Places(home, {}), "")
    assert (scale.window, scale.compacts_at) == (window, compacts_at)


def test_a_cowork_task_is_a_session_that_no_terminal_resumes(home, read):
    desktop = Places(home, {}).application_folders()[0]
    task = desktop / "Claude/local-agent-mode-sessions/account/team/local_1"
    write_file(task.with_suffix(".json"), '{"title": "Receipts"}')
    write_file(task / "audit.jsonl", "{}")
    Claude(home, path=task / f".claude/projects/-sessions-otter/{uuid.uuid4()}.jsonl").prompt(
        "Sort"
    )
    (source,) = find("claude", home)
    assert (read().info.title, read().texts(Prompt)) == ("Receipts", ["Sort"])
    assert parser_for("claude").resume_command(read().info.id, source) is None
