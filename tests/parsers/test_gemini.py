import pytest

from cockpit.model import Compaction, Interrupt, Prompt, Reply, Result, Usage
from cockpit.parsers import parser_for
from cockpit.parsers.base import Places
from cockpit.parsers.gemini.operations import project_hash
from support.stores import Read, append, find, read_all, read_one, write_file
from support.transcripts import APRIL

CHAT = ".gemini/tmp/shop/chats/session-1.jsonl"


def user(number, text, **fields):
    return {
        "id": f"m{number}",
        "timestamp": APRIL + number,
        "type": "user",
        "content": text,
    } | fields


def gemini(number, text, tokens=1000, **fields):
    return user(number, text, type="gemini", tokens=tokens and {"input": tokens}, **fields)


def shell(status, **response):
    result = [{"functionResponse": {"response": response}}]
    return {"id": "c1", "name": "run_shell_command", "status": status, "result": result}


FIRST_TURNS = [user(1, "One"), gemini(2, "Reply one"), user(3, "Two"), gemini(4, "Reply two")]
KEPT = [
    user(5, "<state_snapshot>So far</state_snapshot>"),
    gemini(6, "Got it.", None),
    user(7, "Two"),
    gemini(8, "Reply two", None),
]
COMPRESSION = [*KEPT, {"$patch": {"removeIds": ["m1", "m2", "m3", "m4"]}}]


@pytest.fixture
def replay(home):
    """Reads after every record, and checks that a whole read agrees."""

    def play(*records):
        path = write_file(home / CHAT, [{"sessionId": "s1"}])
        read = read_one("gemini", home)
        for record in records:
            append(path, record)
            read.again()
        assert read.events == Read(read.source).events
        return read

    return play


def test_a_message_written_again_gives_only_what_is_new(replay):
    steps = ([], [shell("scheduled")], [shell("success", output="ok")], [shell("success")])
    read = replay(*(gemini(1, "Running.", toolCalls=calls) for calls in steps))
    assert [type(event).__name__ for event in read.events] == ["Usage", "Reply", "Call", "Result"]
    assert not read.last.replaces


def test_a_message_whose_text_changes_keeps_its_place(replay):
    patch = {"$patch": {"id": "m4", "content": [{"text": "Patched"}]}}
    read = replay(*FIRST_TURNS, gemini(2, "Corrected"), patch)
    assert read.texts(Prompt | Reply) == ["One", "Corrected", "Two", "Patched"]


def test_a_message_written_again_after_very_many_others_is_not_doubled(replay):
    read = replay(*(user(n, f"Prompt {n}") for n in range(70)), user(0, "Prompt 0"))
    assert len(read.of(Prompt)) == 70
    assert len(read.cursor["state"]["messages"]) < 70


@pytest.mark.parametrize(("target", "left"), [("m3", ["One", "Reply one"]), ("unknown", [])])
def test_a_rewind_drops_its_message_and_all_later(replay, target, left):
    assert replay(*FIRST_TURNS, {"$rewindTo": target}).texts(Prompt | Reply) == left


@pytest.mark.parametrize("records", [COMPRESSION, [{"$set": {"messages": KEPT}}] * 2])
def test_compression_keeps_the_whole_history_once(replay, records):
    read = replay(*FIRST_TURNS, *records, user(9, "Three"))
    assert read.texts(Prompt | Reply) == ["One", "Reply one", "Two", "Reply two", "Three"]
    assert (read.tally.compactions, read.tokens) == (1, None)


def test_a_rewind_to_a_copy_drops_its_original_and_keeps_the_compression(replay):
    read = replay(*FIRST_TURNS, *COMPRESSION, {"$rewindTo": "m7"})
    assert (read.texts(Prompt | Reply), read.tally.compactions) == (["One", "Reply one"], 1)


def test_setting_the_messages_replaces_them(replay):
    read = replay(*FIRST_TURNS, {"$set": {"messages": [*FIRST_TURNS[:2], user(9, "Three")]}})
    assert read.texts(Prompt | Reply) == ["One", "Reply one", "Three"]


def test_only_what_was_typed_is_a_prompt(replay):
    parts = [{"text": "\n<loaded_context>Rules</loaded_context>"}, {"text": "Typed"}]
    read = replay(
        user(1, [{"text": "<hook_context>A note</hook_context>"}]),
        user(2, [{"functionResponse": {"response": {"output": "ok"}}}]),
        user(3, parts),
        user(4, "A long expansion", displayContent=[{"text": "/init"}]),
        {"$patch": {"updates": [{"id": "m4", "content": "A long expansion"}]}},
        user(5, "Request cancelled.", type="info"),
    )
    assert (read.texts(Prompt), len(read.of(Interrupt))) == (["Typed", "/init"], 1)


@pytest.mark.parametrize(
    ("status", "output", "ending"),
    [
        (
            "success",
            "<untrusted_context>\nOutput: boom\nExit Code: 3\nProcess Group PGID: 9\n"
            "</untrusted_context>\n\n<hook_context>A note</hook_context>",
            ("failed", "boom", 3),
        ),
        ("success", "Output: Exit Code: 3\nwas logged", ("ok", "Exit Code: 3\nwas logged", None)),
        (
            "success",
            "Output too large.\n<untrusted_context>\nOutput: boom\nExit Code: 3\n"
            "</untrusted_context>\n<loaded_context>Use tabs</loaded_context>",
            ("failed", "boom", 3),
        ),
        ("success", "Output: boom\nSignal: 11\nProcess Group PGID: 9", ("failed", "boom", None)),
        ("success", "Output: fine\nExit Code: 0\nSignal: 0", ("ok", "fine", 0)),
        ("cancelled", "Output: half\nSignal: SIGTERM", ("interrupted", "half", None)),
        ("error", "No such folder", ("failed", "No such folder", None)),
        ("error", "Execution denied by policy", ("denied", "Execution denied by policy", None)),
        ("cancelled", "User denied execution", ("rejected", "User denied execution", None)),
        ("cancelled", "Cancelled", ("interrupted", "Cancelled", None)),
    ],
)
def test_how_a_command_ended(replay, status, output, ending):
    (result,) = replay(gemini(1, "", toolCalls=[shell(status, output=output)])).of(Result)
    assert (result.outcome, result.text, result.exit_code) == ending


def test_a_document_and_the_log_that_resumed_it_are_one_source(home):
    write_file(home / CHAT[:-1], {"sessionId": "s1", "messages": FIRST_TURNS[:2]})
    read = read_one("gemini", home)
    write_file(home / CHAT, [{"sessionId": "s1"}, *FIRST_TURNS])
    assert find("gemini", home) == [read.again().source]
    assert read.texts(Prompt) == ["One", "Two"]


def test_a_subagent_belongs_to_the_session_that_its_folder_names(home):
    records = [{"sessionId": "child"}, gemini(1, "Found"), {"$set": {"summary": "Its answer"}}]
    write_file(home / ".gemini/tmp/shop/chats/s1/child.jsonl", records)
    child = read_all("gemini", home)["child"]
    assert (child.info.parent, child.info.title, child.tokens) == ("s1", "", None)


@pytest.mark.parametrize("folder", ["shop", project_hash("/work/shop")])
def test_the_list_of_projects_names_the_folder(home, folder):
    write_file(home / ".gemini/projects.json", {"projects": {"/work/shop": "shop"}})
    write_file(home / CHAT.replace("shop", folder), FIRST_TURNS)
    assert read_one("gemini", home).info.cwd == "/work/shop"


def test_it_compresses_at_half_the_window_unless_its_settings_say_otherwise(home):
    def scale():
        return parser_for("gemini").scale(Usage(1, model="gemini-3-pro"), Places(home, {}), "")

    assert (scale().window, scale().compacts_at) == (1_048_576, 524_288)
    write_file(home / ".gemini/settings.json", {"model": {"compressionThreshold": 0.25}})
    assert scale().compacts_at == 262_144


@pytest.mark.parametrize(
    "snapshot",
    [
        "<scratchpad>Hm</scratchpad>\n<state_snapshot>So far</state_snapshot>",
        "Here it is:\n```xml\n<state_snapshot>So far</state_snapshot>\n```",
        "A summary with no tags",
    ],
)
def test_a_snapshot_is_a_compression_however_the_model_wrote_it(home, snapshot):
    def said(key, kind, text):
        return {"id": key, "type": kind, "content": text}

    before = [said("a", "user", "What is <state_snapshot>?"), said("b", "gemini", "A tag")]
    history = [
        said("c", "user", snapshot),
        said("d", "gemini", "Got it. Thanks!"),
        said("e", "gemini", "A tag"),
    ]
    replaced = {"$set": {"messages": history}}
    write_file(home / ".gemini/tmp/a/chats/session-1.jsonl", [*before, replaced, replaced])
    events = read_one("gemini", home).events
    assert events == [Prompt("What is <state_snapshot>?"), Reply("A tag"), Compaction()]
