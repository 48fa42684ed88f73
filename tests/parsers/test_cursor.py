import hashlib
import json

import pytest

from cockpit.model import Prompt, Reply, Result
from cockpit.parsers.shared.folders import dashed
from support.stores import FIXTURES, append, find, read_all, read_one, run_sql, write_file

HELLO = {"role": "user", "message": {"content": [{"type": "text", "text": "Hello"}]}}


@pytest.fixture
def database(home):
    return FIXTURES["cursor-ide"].write(home)


def put(database, key, value):
    run_sql(database, f"INSERT INTO cursorDiskKV VALUES ('{key}', '{json.dumps(value)}')")


def test_the_database_beats_a_transcript_of_the_same_chat_and_lines_beat_text(home):
    FIXTURES["cursor-text"].write(home)
    lines = FIXTURES["cursor"].write(home)
    assert [source.path for source in find("cursor", home)] == [lines]
    database = FIXTURES["cursor-ide"].write(home)
    assert [source.path for source in find("cursor", home)] == [database]


def test_a_chat_whose_row_has_no_messages_is_read_from_its_transcript(home, database):
    lines = FIXTURES["cursor"].write(home)
    run_sql(database, "DELETE FROM cursorDiskKV WHERE key LIKE 'bubbleId:%'")
    assert [source.path for source in find("cursor", home)] == [lines]


@pytest.mark.parametrize(
    "change",
    [
        "INSERT INTO cursorDiskKV SELECT key, value FROM cursorDiskKV WHERE key LIKE '%:b1'",
        "UPDATE cursorDiskKV SET value = replace(value, 'Why', 'How') WHERE key LIKE '%:b4'",
        "UPDATE cursorDiskKV SET value = replace(value, '4200', '4300') WHERE key LIKE '%Data:s1'",
    ],
)
def test_a_change_alters_the_stamp_of_its_own_chat_alone(home, database, change):
    put(database, "composerData:s10", {"conversation": [{"type": 1, "text": "Hello"}]})
    before = {source.stamp for source in find("cursor", home)}
    run_sql(database, change)
    assert [s.part for s in find("cursor", home) if s.stamp not in before] == ["s1"]


def test_an_older_chat_holds_its_messages_inline(home, database):
    asked = {"type": 1, "rawText": "Hello", "workspaceProjectDir": "/work/docs"}
    answer = {"type": 2, "text": "Hi.", "tokenCount": {"inputTokens": 900}}
    put(database, "composerData:s2", {"conversation": [asked, answer]})
    read = read_all("cursor", home)["s2"]
    assert (read.texts(Prompt | Reply), read.info.cwd) == (["Hello", "Hi."], "/work/docs")
    assert (read.tokens, read.tally.usage.estimated) == (900, True)


def test_broken_and_missing_bubbles_are_counted(home, database):
    run_sql(database, "UPDATE cursorDiskKV SET value = X'7BFF' WHERE key LIKE '%:b3'")
    run_sql(database, "DELETE FROM cursorDiskKV WHERE key LIKE '%:b2'")
    read = read_one("cursor", home)
    assert (read.texts(Reply), read.skipped) == (["Linked libfrob."], 2)


def test_each_way_that_a_call_can_end(home, database):
    error = json.dumps({"modelVisibleErrorMessage": "No such file"})
    tools = [
        {"status": "error", "error": error},
        {"status": "completed", "userDecision": "rejected"},
        {"status": "cancelled"},
        {"status": "never-seen"},
        {"status": "loading"},
    ]
    bubbles = [{"type": 2, "toolFormerData": {"name": "read_file"} | tool} for tool in tools]
    put(database, "composerData:s2", {"conversation": bubbles})
    read = read_all("cursor", home)["s2"]
    assert read.outcomes == ["failed", "rejected", "interrupted", "unknown"]
    assert read.texts(Result)[0] == "No such file"


def test_a_transcript_finds_its_folder_on_disk_and_its_name_in_the_commands_store(
    home, tmp_path_factory
):
    (project := tmp_path_factory.mktemp("projects") / "my-app").mkdir()
    transcripts = home / ".cursor/projects" / dashed(str(project)).strip("-") / "agent-transcripts"
    write_file(transcripts / "s1.jsonl", [HELLO])
    write_file(transcripts / "s1/subagents/child.jsonl", [HELLO])
    store = home / ".cursor/chats" / hashlib.md5(bytes(project)).hexdigest() / "s1/store.db.sql"
    name = json.dumps({"name": "Greeting"}).encode().hex()
    write_file(store, f"CREATE TABLE meta (key, value); INSERT INTO meta VALUES ('0', '{name}')")
    found = read_all("cursor", home)
    assert (found["s1"].info.cwd, found["s1"].info.title) == (str(project), "Greeting")
    assert found["child"].info.parent == "s1"


@pytest.mark.parametrize(("name", "title"), [("New Agent", ""), ("New Agent API", "New Agent API")])
def test_only_the_placeholder_itself_is_no_title(home, name, title):
    write_file(FIXTURES["cursor-store"].write(home).with_name("meta.json"), {"name": name})
    assert read_one("cursor", home).info.title == title


def test_the_commands_store_beats_its_transcript_unless_it_has_lost_prompts(home):
    store, transcript = FIXTURES["cursor-store"].write(home), FIXTURES["cursor"].write(home)
    store = store.parent.rename(store.parent.with_name(transcript.stem)) / store.name
    assert read_one("cursor", home).outcomes == ["failed", "ok"]
    run_sql(store, "DELETE FROM blobs WHERE id = '01'")
    assert read_one("cursor", home).outcomes == ["unknown", "unknown"]
    transcript.unlink()
    assert read_one("cursor", home).last.incomplete


def test_the_variable_of_the_settings_does_not_move_transcripts(home):
    FIXTURES["cursor"].write(home)
    assert len(find("cursor", home, environ={"CURSOR_CONFIG_DIR": "/elsewhere"})) == 1


def test_a_turn_that_failed_says_why(home):
    append(
        FIXTURES["cursor"].write(home), {"type": "turn_ended", "status": "error", "error": "Limit"}
    )
    assert read_one("cursor", home).tally.wants.first.text == "Limit"
