import pytest

from cockpit.model import Compaction, Prompt
from support.stores import FIXTURES, append, read_all, read_one, write_file


def test_a_rewind_to_before_the_first_prompt_leaves_only_what_follows(home):
    path, read = FIXTURES["qwen"].write(home), read_one("qwen", home)
    append(path, {"uuid": "r", "parentUuid": None, "type": "system", "subtype": "rewind"})
    append(
        path,
        {"uuid": "n", "parentUuid": "r", "type": "user", "message": {"parts": [{"text": "New"}]}},
    )
    assert (read.again().texts(Prompt), read.subjects) == (["New"], [])


def test_only_a_compression_that_worked_counts(home):
    for status in (1, 2):
        info = {"newTokenCount": 900, "compressionStatus": status, "triggerReason": "manual"}
        record = {"type": "system", "subtype": "chat_compression", "systemPayload": {"info": info}}
        append(FIXTURES["qwen"].write(home), record)
        expected = [Compaction(False, 900)] if status == 1 else []
        assert read_one("qwen", home).of(Compaction) == expected


def test_an_exit_code_beats_the_status_success(home):
    answer = {"functionResponse": {"id": "c9", "name": "run_shell_command", "response": {}}}
    about = {"status": "success", "resultDisplay": {"exitCode": 1}}
    record = {"type": "tool_result", "message": {"parts": [answer]}, "toolCallResult": about}
    append(FIXTURES["qwen"].write(home), record)
    assert read_one("qwen", home).outcomes[-1] == "failed"


def test_a_subagent_has_its_parents_session_id_and_is_keyed_by_its_own(home):
    FIXTURES["qwen"].write(home)
    task = {
        "type": "user",
        "sessionId": "s1",
        "cwd": "/work/shop",
        "message": {"parts": [{"text": "Look"}]},
    }
    write_file(home / ".qwen/projects/-work-shop/subagents/s1/agent-a1.jsonl", [task])
    child = read_all("qwen", home)["a1"]
    assert (child.info.parent, child.events) == ("s1", [Prompt("Look", subagent="a1")])


@pytest.mark.parametrize("payload", [{}, {"displayText": "Go on"}])
def test_what_a_hook_added_is_no_part_of_a_prompt(home, payload):
    added = "<qwen:user-prompt-submit-context>\nA note\n</qwen:user-prompt-submit-context>"
    parts = [{"text": "Go on"}, {"inlineData": {"mimeType": "image/png"}}, {"text": added}]
    typed = {"type": "user", "message": {"parts": parts}, "systemPayload": payload}
    append(FIXTURES["qwen"].write(home), typed | {"gitBranch": "fix"})
    read = read_one("qwen", home)
    assert (read.events[-1], read.info.branch) == (Prompt("Go on", pictures=1), "fix")


def test_only_an_error_of_the_request_that_a_prompt_waits_for_stops_the_turn(home):
    error = {"event.name": "qwen-code.api_error", "error_message": "Quota spent"}
    failed = {"type": "system", "subtype": "ui_telemetry", "systemPayload": {"uiEvent": error}}
    append(path := FIXTURES["qwen"].write(home), failed)
    assert read_one("qwen", home).tally.wants.first is None
    append(path, {"type": "user", "message": {"parts": [{"text": "More"}]}}, failed)
    assert read_one("qwen", home).tally.wants.first.text == "Quota spent"
