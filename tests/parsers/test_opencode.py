import json
import shutil

import pytest

from cockpit.model import Compaction, Prompt, Reply, Result, Usage
from cockpit.parsers import parser_for
from cockpit.parsers.base import Places
from support.stores import FIXTURES, find, read_all, read_one, run_sql, write_file


@pytest.fixture
def database(home):
    return FIXTURES["opencode"].write(home)


def add_session(database, *messages, parent="NULL"):
    """Each message is its data, then its parts."""
    script = (
        f"INSERT INTO session VALUES ('ses_2', {parent}, '/work/docs', 'New session - 1', NULL, 1);"
    )
    for number, (data, *parts) in enumerate(messages):
        script += (
            f"INSERT INTO message VALUES ('m{number}', 'ses_2', {number}, 1, '{json.dumps(data)}');"
        )
        for place, part in enumerate(parts):
            row = f"'p{number}{place}', 'm{number}', 'ses_2', 1, '{json.dumps(part)}'"
            script += f"INSERT INTO part VALUES ({row});"
    run_sql(database, script)


def said(role, text, **fields):
    return {"role": role}, {"type": "text", "text": text} | fields


def test_redo_brings_an_undone_turn_back_and_deleted_rows_stay_gone(home, database):
    read = read_one("opencode", home)
    run_sql(database, "UPDATE session SET revert = NULL")
    assert read.again().texts(Prompt)[-1] == "Rename it to zeppelin."
    run_sql(database, "DELETE FROM message WHERE id = 'msg_3'")
    assert read.again().texts(Prompt) == ["Why does the 빌드 fail?"]


def test_an_undo_can_start_inside_a_message(home, database):
    run_sql(database, """UPDATE session SET revert = '{"messageID": "msg_2", "partID": "prt_3"}'""")
    read = read_one("opencode", home)
    assert (read.subjects, read.texts(Reply)) == (["make"], [])


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE part SET time_updated = time_updated + 1 WHERE id = 'prt_2'",
        "DELETE FROM part WHERE id = 'prt_2'",
        "DELETE FROM message WHERE id = 'msg_3'",
        "UPDATE session SET revert = NULL WHERE id = 'ses_1'",
        "UPDATE session SET title = 'Renamed' WHERE id = 'ses_1'",
    ],
)
def test_a_change_alters_the_stamp_of_its_own_session_alone(home, database, change):
    add_session(database, said("user", "Hello"))
    before = {source.part: source for source in find("opencode", home)}
    run_sql(database, change)
    changed = [s for s in find("opencode", home) if s.stamp != before[s.part].stamp]
    assert changed == [parser_for("opencode").refresh(before["ses_1"])]


def test_a_deleted_session_is_gone(home, database):
    (source,) = find("opencode", home)
    run_sql(database, "DELETE FROM session")
    assert (find("opencode", home), parser_for("opencode").refresh(source)) == ([], None)


def test_a_compaction_is_neither_speech_nor_a_reading(home, database):
    summary = {"role": "assistant", "summary": True, "finish": "stop", "tokens": {"total": 62_000}}
    add_session(
        database,
        (
            {"role": "user", "summary": {"diffs": []}},
            {"type": "text", "text": '"Say \\"hi\\" twice"'},
        ),
        ({"role": "user"}, {"type": "compaction", "auto": True}),
        (summary, {"type": "text", "text": "So far"}),
        said("user", "Continue if you can", synthetic=True),
    )
    read = read_all("opencode", home)["ses_2"]
    assert (read.texts(Prompt | Reply), read.tokens) == (['Say "hi" twice'], None)
    assert ([event.automatic for event in read.of(Compaction)], read.info.title) == ([True], "")


def test_each_way_that_a_call_can_end(home, database):
    errors = ("No match", "The user rejected permission to use it", "Tool execution aborted")
    states = [*({"status": "error", "error": error} for error in errors), {"status": "running"}]
    parts = [{"type": "tool", "tool": "bash", "state": state} for state in states]
    add_session(database, ({"role": "assistant"}, *parts))
    read = read_all("opencode", home)["ses_2"]
    assert (read.outcomes, len(read.tally.main.open)) == (["failed", "rejected", "interrupted"], 1)


def test_a_session_with_a_parent_is_a_subagent(home, database):
    add_session(database, said("user", "Look around"), parent="'ses_1'")
    child = read_all("opencode", home)["ses_2"]
    assert (child.info.parent, child.events[0].subagent) == ("ses_1", "ses_2")


def test_the_database_beats_the_stale_tree_even_while_it_cannot_be_read(home, database):
    FIXTURES["opencode-tree"].write(home)
    assert [source.path for source in find("opencode", home)] == [database]
    database.write_bytes(b"damaged" * 100)
    problems = []
    assert find("opencode", home, problems) == []
    assert problems == [f"{database}: file is not a database"]


def test_the_window_comes_from_its_settings_which_may_have_comments(home):
    settings = """{ // my own "model"
      "url": "http://localhost/*", /* a server */
      "provider": {"local": {"models": {"coder": {"limit": {"context": 64000, // tokens
      }}}}}}"""
    write_file(home / ".config/opencode/opencode.jsonc", settings)
    scale = parser_for("opencode").scale(Usage(1, model="coder"), Places(home, {}), "")
    assert (scale.window, scale.estimated) == (64_000, False)


def test_version_2_wins_where_a_session_is_in_both_sets_of_tables(database, home):
    add_session(database, ({"role": "user"}, {"type": "text", "text": "Only in the old"}))
    (script,) = FIXTURES["opencode-2"].files.values()
    run_sql(database, script.replace("Why does", "Now why does"))
    reads = read_all("opencode", home)
    assert reads["ses_1"].texts(Prompt) == ["Now why does the 빌드 fail?"]
    assert reads["ses_2"].texts(Prompt) == ["Only in the old"]


def test_a_request_has_its_cost_a_question_its_answer_and_a_failed_turn_its_error(database, home):
    state = {"status": "completed", "metadata": {"answers": [["Red"]]}}
    asked = {"type": "tool", "tool": "question", "state": state}
    error = {"name": "APIError", "data": {"message": "No credit"}}
    paid = {"role": "assistant", "tokens": {"total": 9}, "cost": 0.5}
    add_session(database, (paid, asked), ({"role": "assistant", "error": error},))
    read = read_all("opencode", home)["ses_2"]
    assert (read.tally.usage.cost, read.of(Result)[0].said) == (0.5, "Red")
    assert read.tally.wants.first.text == "No credit"


def test_a_tree_that_has_lost_its_parts_is_said_to_be_incomplete(home):
    FIXTURES["opencode-tree"].write(home)
    assert not read_one("opencode", home).last.incomplete
    shutil.rmtree(home / ".local/share/opencode/storage/part")
    assert read_one("opencode", home).last.incomplete
