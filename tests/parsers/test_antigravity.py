import json
import os

from cockpit.model import Call, Result
from cockpit.parsers.antigravity import parser as antigravity
from cockpit.parsers.shared import caches
from support.stores import read_all, read_one, write_file
from support.transcripts import APRIL


def write(home, *steps, conversation="s1", store="antigravity-cli", name="transcript.jsonl"):
    prompt = {"type": "USER_INPUT", "content": "Hello", "created_at": APRIL}
    logs = home / ".gemini" / store / "brain" / conversation / ".system_generated/logs"
    write_file(logs / name, [prompt, *steps])


def calls(*arguments):
    listed = [{"name": "run_command", "args": each} for each in arguments]
    return {"source": "MODEL", "type": "PLANNER_RESPONSE", "tool_calls": listed}


def result(content, status="DONE"):
    return {"source": "MODEL", "type": "GENERIC", "status": status, "content": content}


def test_results_pair_with_calls_in_order_and_a_missing_one_is_unknown(home):
    three = calls({"CommandLine": '"a"'}, {"CommandLine": '"b"'}, {"CommandLine": '"cut sho'})
    write(home, three, result("No", "ERROR"), result("Log: failed with exit code: 1"), calls())
    read = read_one("antigravity", home)
    assert (read.subjects, read.outcomes) == (["a", "b", "cut sho"], ["failed", "ok", "unknown"])
    assert [each.call for each in read.of(Result)] == [call.id for call in read.events[1:4]]


def test_without_other_word_the_folder_is_the_first_that_a_command_ran_in(home):
    folders = ("/home/me/.gemini/antigravity-cli/scratch", "/work/shop", "/work/shop/src")
    write(home, calls(*({"Cwd": json.dumps(folder)} for folder in folders)))
    assert read_one("antigravity", home).info.cwd == "/work/shop"


def test_a_prompt_typed_in_two_folders_names_neither_unless_it_has_the_id(home):
    write(home)
    typed = [{"display": "Hello", "workspace": folder} for folder in ("/work/a", "/work/b")]
    history = write_file(home / ".gemini/antigravity-cli/history.jsonl", typed)
    assert read_one("antigravity", home).info.cwd == ""
    write_file(history, [typed[0], typed[1] | {"conversationId": "s1"}])
    assert read_one("antigravity", home).info.cwd == "/work/b"


def test_a_conversation_that_another_created_is_its_subagent(home):
    write(home, result('Created the following subagents:\n{\n  "conversationId":  "child"\n}'))
    write(home, conversation="child")
    found = read_all("antigravity", home)
    assert (found["child"].info.parent, found["s1"].info.parent) == ("s1", "")
    assert found["child"].events[0].subagent == "child"


def test_a_chat_of_the_ide_is_read_once_and_cannot_be_resumed(home):
    for name in ("transcript.jsonl", "transcript_full.jsonl"):
        write(home, store="antigravity-ide", name=name)
    read = read_one("antigravity", home)
    assert (read.parser.resume_command("s1", read.source), read.tokens) == (None, None)


def test_parents_are_sought_once_for_a_whole_store_and_again_when_it_grows(home, monkeypatch):
    write(home, result('Created the following subagents:\n{"conversationId": "late"}'))
    for number in range(5):
        write(home, conversation=f"other{number}")
    looked, children = [], antigravity._children
    monkeypatch.setattr(caches, "_FRESH_SECONDS", 3600)
    monkeypatch.setattr(antigravity, "_children", lambda log: looked.append(log) or children(log))
    assert len(read_all("antigravity", home)) == len(looked) == 6
    write(home, conversation="late")
    os.utime(home / ".gemini/antigravity-cli/brain", (APRIL, APRIL))  # however coarse the clock
    assert read_all("antigravity", home)["late"].info.parent == "s1"


def test_a_command_fails_by_its_field_or_by_its_text_and_a_reply_has_its_size(home):
    two = calls({"CommandLine": '"a"', "Cwd": '"/work/b"'}, {"CommandLine": '"b"'})
    two |= {"input_tokens": 200, "cache_read_tokens": 4000}
    worded = result("\nThe command exited with code 3.\nOutput:\nNo\r\nway\r\n")
    write(home, two, worded, result("Odd") | {"exit_code": 1})
    read = read_one("antigravity", home)
    ends = [(end.outcome, end.exit_code, end.text) for end in read.of(Result)]
    assert ends == [("failed", 3, "No\nway"), ("failed", 1, "Odd")]
    assert (read.tokens, read.of(Call)[0].folder) == (4200, "/work/b")


def test_what_was_cut_short_comes_from_the_full_copy_or_is_said_to_be_missing(home):
    step = {"step_index": 1, "created_at": APRIL}
    write(home, calls({"CommandLine": '"[ -f'}) | step | {"truncated_fields": ["tool_calls"]})
    read = read_one("antigravity", home)
    assert (read.subjects, read.last.incomplete) == (["[ -f"], True)
    write(home, calls({"CommandLine": '"a b"'}) | step, name="transcript_full.jsonl")
    assert (read.again().subjects, read.last.incomplete) == (['"a b"'], False)
