import json

from cockpit.model import Compaction, Prompt, TurnEnd
from support.stores import FIXTURES, append, find, read_all, read_one, run_sql


def after(home, *rows):
    """Each row is a role, then a text or a block, and then any metadata."""
    path = FIXTURES["goose-lines"].write(home)
    for role, block, *about in rows:
        content = block if isinstance(block, str) else [block]
        append(path, {"role": role, "content": content, "metadata": dict(*about)})
    return read_one("goose", home)


def test_a_compaction_counts_once_and_the_prompt_that_it_copies_does_not(home):
    hidden = {"userVisible": False}
    summary = [("user", "So far", hidden), ("assistant", "Your context was compacted.", hidden)]
    read = after(home, ("user", "More"), *summary, ("user", "More"))
    assert (read.texts(Prompt)[1:], [one.automatic for one in read.of(Compaction)]) == (
        ["More"],
        [True],
    )


def test_a_confirmation_waits_and_an_error_stops_the_turn(home):
    data = {"actionType": "toolConfirmation", "id": "c9", "arguments": {"command": "rm x"}}
    assert (
        after(home, ("assistant", {"type": "actionRequired", "data": data})).tally.wants.first.text
        == "rm x"
    )
    read = after(home, ("user", "More"), ("assistant", "Ran into this error: No credit.\n\nRetry"))
    assert read.of(TurnEnd)[-1].error == "No credit."


def test_the_database_beats_the_older_file_and_a_subagent_has_its_parent(home):
    FIXTURES["goose-lines"].write(home)
    database = FIXTURES["goose"].write(home)
    assert [source.path for source in find("goose", home)] == [database]
    run_sql(
        database,
        "INSERT INTO sessions VALUES ('20260414_2', '', '/', 'sub_agent', '20260414_1', NULL);"
        "INSERT INTO messages VALUES (9, '20260414_2', 'user', 1, 'Look', NULL)",
    )
    assert read_all("goose", home)["20260414_2"].info.parent == "20260414_1"


def test_another_machines_session_of_the_same_id_stays_apart_in_an_import(
    home, cockpit, monkeypatch
):
    database = FIXTURES["goose"].write(home)
    with monkeypatch.context() as other:
        other.setenv("COCKPIT_HOME", str(home / "other"))
        cockpit("export", home / "other.zst")
    run_sql(
        database,
        "UPDATE messages SET created_timestamp = created_timestamp + 900,"
        " content_json = replace(content_json, 'Why does', 'When does')",
    )
    cockpit("index")
    for _ in range(2):
        cockpit("import", home / "other.zst")
    ids = sorted(row["id"] for row in json.loads(cockpit("sessions", "--json").stdout))
    assert [each.partition("@")[0] for each in ids] == ["20260414_1"] * 2
    assert ids[0] == "20260414_1"


def test_a_configured_root_with_the_same_id_gives_a_second_session(home, cockpit, configure):
    FIXTURES["goose"].write(home)
    run_sql(FIXTURES["goose"].write(home / "old"), "UPDATE messages SET created_timestamp = id + 9")
    configure(f"[history]\nroots = ['{home / 'old'}']")
    own, other = sorted(row["id"] for row in json.loads(cockpit("sessions", "--json").stdout))
    assert (own, other.partition("@")[0]) == ("20260414_1", "20260414_1")
