import pytest

from cockpit.model import Prompt, Reply, Result, TurnEnd
from cockpit.parsers.base import UnreadableError
from support.stores import FIXTURES, find, read_all, read_one, write_file


def message(role, *blocks):
    content = [{"type": "text", "text": b} if isinstance(b, str) else b for b in blocks]
    return {"role": role, "content": content}


@pytest.fixture
def task(home):
    def read_messages(*messages):
        write_file(home / ".cline/data/tasks/t1/api_conversation_history.json", messages)
        return read_one("cline", home)

    return read_messages


def test_a_half_written_document_is_unreadable_for_now(home):
    path = FIXTURES["cline"].write(home)
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(UnreadableError, match="not JSON"):
        read_one("cline", home)


def test_a_subagents_messages_belong_to_the_session_of_their_folder(home):
    document = {"agent": "subagent", "messages": [message("user", "Look")]}
    write_file(FIXTURES["cline"].write(home).with_name("a1.messages.json"), document)
    assert read_all("cline", home)["s1-a1"].info.parent == "s1"


def test_the_persons_later_words_come_inside_results(task):
    denial = "The user denied this operation and said:\n<feedback>\nKeep it\n</feedback>"
    read = task(
        message("user", "<task>Tidy up</task>"),
        message("assistant", "<execute_command><command>rm a</command></execute_command>"),
        message("user", "[execute_command for 'rm a'] Result:", denial),
        message("assistant", "<attempt_completion><result>Kept.</result></attempt_completion>"),
        message("user", "[attempt_completion] Result:", "<feedback>Now test</feedback>"),
        message("user", "[TASK RESUMPTION] It was paused.", "<user_message>Go on</user_message>"),
        message("user", "[ERROR] You did not use a tool."),
    )
    assert read.texts(Prompt | Reply) == ["Tidy up", "Keep it", "Kept.", "Now test", "Go on"]
    assert (read.outcomes, read.tokens) == (["rejected"], None)


def test_tags_in_a_file_that_was_read_are_no_prompt(task):
    use = {"type": "tool_use", "id": "c1", "name": "read_file", "input": {"path": "quiz.xml"}}
    result = {"type": "tool_result", "tool_use_id": "c1", "content": "<answer>42</answer>"}
    read = task(message("assistant", use), message("user", result))
    assert (read.texts(Prompt), read.texts(Result)) == ([], ["<answer>42</answer>"])


def test_a_command_with_no_exit_code_has_no_known_outcome(task):
    read = task(
        message("assistant", "<execute_command><command>make</command></execute_command>"),
        message("user", "[execute_command for 'make'] Result:", "Command executed.\nOutput:\nboom"),
    )
    assert read.outcomes == ["unknown"]


def test_a_change_to_the_list_of_tasks_alters_no_stamp(home):
    history = FIXTURES["cline-task"].write(home).parents[2] / "state/taskHistory.json"
    before = find("cline", home)
    write_file(history, [{"id": "another"}])
    assert find("cline", home) == before


def test_a_run_ends_with_its_submitted_answer_and_clines_reminder_is_no_prompt(home):
    submit = {
        "type": "tool_use",
        "id": "t9",
        "name": "submit_and_exit",
        "input": {"summary": "Done"},
    }
    messages = [
        message("user", "Go"),
        message("user", "[SYSTEM] Not complete") | {"metadata": {"userRunSpan": 0}},
        message("assistant", submit),
        message("user", {"type": "tool_result", "tool_use_id": "t9", "content": "Submitted"}),
    ]
    write_file(home / ".cline/data/sessions/s1/s1.messages.json", {"messages": messages})
    assert read_one("cline", home).events == [Prompt("Go"), Reply("Done"), TurnEnd()]


def test_the_files_beside_a_session_give_its_exit_its_branch_and_its_compaction(home):
    folder = FIXTURES["cline"].write(home).parent
    read = read_one("cline", home)
    about = {"status": "completed", "ended_at": 1776157209, "metadata": {"git": {"branch": "fix"}}}
    write_file(folder / "s1.json", about)
    write_file(folder / "s1.compaction.json", {"source_message_count": 3})
    tally = read.again().tally
    assert (tally.has_exited, read.info.branch) == (True, "fix")
    assert (tally.compactions, tally.calls_since_compact) == (1, 1)


@pytest.mark.parametrize(
    ("shown", "want"),
    [
        ({"ask": "command", "text": "rm -r outREQ_APP"}, ("permission", "rm -r out")),
        ({"ask": "tool", "text": '{"tool": "newFile", "path": "a.py"}'}, ("permission", "a.py")),
        ({"ask": "api_req_failed", "text": '{"message": "No credit"}'}, ("error", "No credit")),
        ({"ask": "command", "partial": True}, None),
        ({"ask": "command_output"}, None),
        ({"ask": "completion_result"}, None),
    ],
)
def test_a_task_whose_screen_ends_on_a_request_waits(task, home, shown, want):
    write_file(home / ".cline/data/tasks/t1/ui_messages.json", [{"type": "ask"} | shown])
    first = task(message("user", "<task>Go</task>")).tally.wants.first
    assert (first and (first.kind, first.text)) == want


def test_a_summary_that_the_extension_took_is_a_compaction(task):
    summary = message("assistant", "<summarize_task><context>So far</context></summarize_task>")
    read = task(summary, message("user", "[summarize_task] Result: Go on from the summary."))
    assert read.tally.compactions == 1
