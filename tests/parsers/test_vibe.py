from support.stores import FIXTURES, append, read_one


def change(op, **fields):
    return {"type": "projection_delta", "payload": {"delta": [{"op": op} | fields]}}


def test_the_journal_alone_shows_a_wait_for_approval_and_then_a_failed_turn(home):
    journal = FIXTURES["vibe"].write(home).with_name("journal") / "03.jsonl"
    read = read_one("vibe", home)
    detail = {"toolName": "file_system.bash", "input": {"command": "rm x"}}
    entry = {"type": "effect", "id": "c9", "detail": detail, "state": {"status": "blocked"}}
    append(journal, change("append_entry", entry=entry), change("set_envelope", state={}))
    assert read.parser.refresh(read.source).stamp != read.source.stamp
    assert read.again().tally.wants.first.text == "rm x"
    failed = {"latestTurn": {"status": "failed", "error": {"message": "No credit"}}}
    append(journal, change("remove_entry", id="c9"), change("set_envelope", state=failed))
    assert (read.again().tally.wants.first.text, len(read.subjects)) == ("No credit", 2)


def test_a_lost_chunk_is_said_to_be_missing(home):
    folder = FIXTURES["vibe"].write(home).parent
    assert not read_one("vibe", home).last.incomplete
    (folder / "chunks/aa.json").unlink()
    assert read_one("vibe", home).last.incomplete
