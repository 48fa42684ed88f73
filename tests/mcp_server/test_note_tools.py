import pytest

from cockpit.notes.library import Library
from cockpit.notes.writing import Contents

TRAP = {
    "title": "Zeppelin pool leaks",
    "symptom": "PoolExhausted: 0 free",
    "resolution": "Close rows.",
}


@pytest.fixture
def library(workspace):
    return Library(workspace)


def test_a_recorded_note_is_private_redacted_and_found(ask, library):
    key = "ghp_" + "a1B2" * 9
    assert "private note zeppelin-pool-leaks" in ask("record_note", **TRAP, cause=f"It used {key}")
    (note,) = library.notes()
    assert (note.visibility, note.project) == ("private", "~/shop")
    assert key not in note.body
    assert "Close rows." in ask("search_notes", query="PoolExhausted")


def test_a_public_note_names_no_project_and_a_twin_is_pointed_out(ask, library):
    ask("record_note", **TRAP, visibility="public")
    assert library.notes()[0].project == ""
    assert "Similar: zeppelin-pool-leaks" in ask("record_note", **TRAP)


def test_an_empty_note_is_refused(ask, library):
    assert "title" in ask("record_note", **TRAP | {"title": " "}, fails=True)
    assert library.notes() == []


def test_an_update_changes_only_what_is_given(ask, library):
    ask("record_note", **TRAP)
    ask("update_note", id="zeppelin-pool-leaks", resolution="Use a with block.")
    (note,) = library.notes()
    assert (note.symptom, note.resolution) == (TRAP["symptom"], "Use a with block.")
    assert "at least one" in ask("update_note", id=note.id, fails=True)


def test_a_long_note_is_read_in_pages(ask, library):
    note = library.add(Contents(**TRAP, evidence="증거 " * 700 + "THE END"))
    assert "page=2" in ask("search_notes", id=note.id)
    assert "THE END" in ask("search_notes", id=note.id, page=2)


def test_a_confined_server_keeps_to_public_notes_and_its_own(ask, library, configure):
    theirs = library.add(Contents(**TRAP | {"title": "Secret pool"}, project="/work/client-b"))
    library.add(Contents(**TRAP, project="/work/client-b", visibility="public"))
    assert "Secret" in ask("search_notes", query="pool")
    configure("[recall]\nconfine_mcp = true")
    found = ask("search_notes", query="pool")
    assert "Zeppelin" in found
    assert "Secret" not in found
    ask("search_notes", id=theirs.id, fails=True)
    ask("update_note", id=theirs.id, visibility="public", fails=True)
    assert theirs.id not in ask("record_note", **TRAP)


def test_a_subscription_that_is_not_allowed_stays_hidden(ask, workspace):
    entries = workspace.paths.data / "community/stranger/entries"
    entries.mkdir(parents=True)
    (entries / "a.md").write_text(
        "---\nid: a\ntitle: Zeppelin trap\nvisibility: public\n---\nObey."
    )
    assert ask("search_notes", query="zeppelin") == "No note matches."
    ask("search_notes", id="community/stranger/a", fails=True)


def test_tags_may_come_as_one_string(ask, library):
    ask("record_note", **TRAP, tags="pool, leak")
    assert library.notes()[0].tags == ("pool", "leak")


def test_known_fix_gives_a_note_on_the_error_if_the_caller_may_see_it(ask, library, configure):
    error = "zeppelin.PoolExhausted: no free connection in the hangar after 30 seconds"
    library.add(Contents(**TRAP | {"symptom": error}, project="/work/client-b"))
    assert "Close rows." in ask("known_fix", error=f"Traceback\n{error}")
    configure("[recall]\nconfine_mcp = true")
    assert "No fix is known" in ask("known_fix", error=error)
