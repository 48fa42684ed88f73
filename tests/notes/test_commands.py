import json
import re
from pathlib import Path

import pytest

from support.notes import FAKE_KEY, LOCK_ERROR, note_text, struggle, write_note
from support.transcripts import APRIL, Claude


def ids(result):
    return [note["id"] for note in json.loads(result.stdout)]


def test_add_list_show_edit_match_and_delete(cockpit):
    assert "No notes yet" in cockpit("notes", "list").stderr
    cockpit("notes", "add", "Lease fight", "--symptom", LOCK_ERROR, "--tag", "db,ci")
    assert ids(cockpit("notes", "list", "--tag", "CI", "--json")) == ["lease-fight"]
    cockpit("notes", "edit", "lease", "--resolution", "Use \x1b[31m--serial")
    assert "## Resolution\nUse --serial\n" in cockpit("notes", "show", "lease").stdout
    piped = LOCK_ERROR.encode("utf-16")
    assert ids(cockpit("notes", "match", "--json", "--error", stdin=piped)) == ["lease-fight"]
    assert "--yes" in cockpit("notes", "delete", "lease", exit_code=1).stderr
    cockpit("notes", "delete", "lease", "--yes")
    assert "no note 'lease'" in cockpit("notes", "show", "lease", exit_code=1).stderr


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("ledger", ["lease"]),
        ("visory", ["lease"]),
        ("advisroy", ["lease"]),
        ("누락이", ["batch"]),
        ("tag:airflow", ["batch"]),
        ("-tag:airflow", ["lease"]),
        ('"runners start" source:own 정산', ["batch"]),
        ('"start runners"', []),
        ("%*' OR (", []),
    ],
)
def test_search(cockpit, entries, query, found):
    write_note(entries)
    write_note(entries, "batch", title="정산 배치 누락", symptom="없다", tags=["airflow"])
    assert ids(cockpit("notes", "search", "--json", "--", query)) == found


def test_a_word_is_excluded_without_two_dashes_before_it(cockpit, entries):
    write_note(entries, "plain", title="ledger lock")
    write_note(entries, "hooked", title="ledger hook")
    assert ids(cockpit("notes", "search", "ledger", "-hook", "--json")) == ["plain"]
    assert cockpit("notes", "search", "-h").stdout.startswith("Usage:")


def test_a_draft_has_the_error_attempts_fix_and_turn_but_no_secret(cockpit, home, given):
    session = struggle(home, f"{LOCK_ERROR} with {FAKE_KEY}")
    added = cockpit("notes", "add", "--from-review", "--cause", "Two runners.", "--json")
    assert "✓ Fires on its own error" in added.stderr
    note = json.loads(added.stdout)
    text = Path(note["path"]).read_text("utf-8")
    assert f"{LOCK_ERROR} with [redacted]" in text
    assert re.search(
        r"(?s)## Resolution.*edited migrate.ini.*\+serial = yes.*## Evi.*\+wait 0", text
    )
    assert re.search(f"cockpit show {session.id} --at [1-9]", text)
    assert note["visibility"] == "private"
    assert given(LOCK_ERROR) == [note["id"]]


def test_from_review_takes_the_latest_struggle_that_has_no_note(cockpit, home):
    older = struggle(home, "ValueError: quota exhausted while sealing the manifest")
    struggle(home, start=APRIL + 1000)
    Claude(home, cwd=home, start=APRIL + 2000).prompt("hello").reply("hi")
    assert "fails-with-operationalerror" in cockpit("notes", "add", "--from-review").stdout
    assert "valueerror" in cockpit("notes", "add", "--from-review").stdout
    assert " · dismissed" in cockpit("review", older.id).stdout
    assert "has a note" in cockpit("notes", "add", "--from-review", exit_code=1).stderr
    again = cockpit("notes", "add", "--from-review", older.id[:8], "--episode", 1)
    assert "! Like: make migrate fails with ValueError" in again.stderr
    assert (
        "only 1"
        in cockpit("notes", "add", "--from-review", older.id, "--episode", 2, exit_code=1).stderr
    )


def test_the_checks_count_the_last_200_prompts_only(cockpit, home):
    old, new = Claude(home), Claude(home, start=APRIL + 9000)
    for _ in range(50):
        old.prompt("the zorblax frobnicator jams")
    for number in range(190):
        new.prompt(f"rename thing {number}")
    added = cockpit("notes", "add", "zorblax frobnicator jams", "--symptom", "AssertionError")
    assert "! Fires on 10 of the last 200 prompts" in added.stderr
    assert "! Silent on its own error" in added.stderr


def test_a_near_duplicate_can_be_updated_instead(cockpit, entries, library):
    write_note(entries, aliases=["kept"])
    parts = ("--symptom", LOCK_ERROR, "--resolution", "Or wait.")
    assert "--update lease" in cockpit("notes", "add", "Again", *parts, "--update", "lease").stderr
    (note,) = library.notes()
    assert (note.symptom, note.resolution) == (LOCK_ERROR, "Run them with --serial.\n\nOr wait.")
    assert "kept" in Path(note.path).read_text("utf-8")


def test_a_whole_note_comes_from_stdin_and_replaces_no_other(cockpit, entries, library):
    write_note(entries)
    cockpit("notes", "add", "--file", "-", stdin=note_text("../../lease"))
    assert library.get("lease-2").path == str(entries / "misc/lease-2.md")


def test_the_cause_is_added_in_the_editor(cockpit, home, editor, library):
    struggle(home)
    editor("## Cause\n", "## Cause\nTwo runners.\n")
    cockpit("notes", "add", "--from-review", "--edit")
    (note,) = library.notes()
    assert note.cause == "Two runners."
    editor("Two", "Three")
    cockpit("notes", "edit", note.id)
    assert library.get(note.id).cause == "Three runners."


@pytest.mark.parametrize(("title", "exit_code"), [("[my words", 0), ("my words", 1)])
def test_writing_is_kept_if_it_is_no_note_or_the_editor_fails(cockpit, editor, title, exit_code):
    editor("title: ''", f"title: {title}", exit_code)
    kept = re.search(r"\S+\.md", cockpit("notes", "add", "--edit", exit_code=1).stderr)
    assert "my words" in Path(kept[0]).read_text("utf-8")


def test_match_says_why_a_note_is_withheld(cockpit, entries):
    write_note(entries, source_project="/clients/acme")
    assert "is private to /clients/acme" in cockpit("notes", "match", LOCK_ERROR).stderr


def test_a_broken_notes_id_is_not_taken_for_the_start_of_anothers(cockpit, entries):
    write_note(entries, "lease-2")
    (entries / "lease.md").write_text("no front matter")
    assert "lease.md is skipped" in cockpit("notes", "delete", "lease", "-y", exit_code=1).stderr
    assert (entries / "lease-2.md").exists()


def test_an_update_needs_no_title_and_tags_can_be_cleared(cockpit, entries, library):
    write_note(entries, tags=["db"], cause="One.")
    cockpit("notes", "add", "--update", "lease", "--cause", "Two.")
    cockpit("notes", "edit", "lease", "--tag", "")
    (note,) = library.notes()
    assert (note.cause, note.tags) == ("One.\n\nTwo.", ())


def test_a_word_in_the_title_ranks_above_a_tag(entries, library):
    write_note(entries, "a-tagged", tags=["zorblax"])
    write_note(entries, "b-titled", title="zorblax jams")
    assert [note.id for note in library.search("zorblax")] == ["b-titled", "a-tagged"]


def test_aliases_may_not_stand_for_more_than_a_limit(cockpit):
    def note(levels):
        rows = "".join(f"k{n + 1}: &k{n + 1} {{a: *k{n}, b: *k{n}}}\n" for n in range(levels))
        return f"---\ntitle: Aliases\nk0: &k0 x\n{rows}---\n"

    cockpit("notes", "add", "--file", "-", stdin=note(3))
    for text in (note(60), "---\ntitle: Loop\na: &a [*a]\n---\n"):
        refused = cockpit("notes", "add", "--file", "-", stdin=text, exit_code=1)
        assert "more than 40,000 characters" in refused.stderr


@pytest.mark.parametrize(
    ("query", "keys"),
    [
        (f"Step 4/9 pulling tag:latest from source:cache done. {LOCK_ERROR} retrying", ["lease"]),
        (f"worker tag:web stopped at ledger.py line 40 with {LOCK_ERROR}", ["lease"]),
        (f"tag:web {LOCK_ERROR}", []),
        ("tag:web", ["other"]),
        ("runners -migrations", ["other"]),
    ],
)
def test_search_tells_a_filter_from_a_part_of_an_error(entries, library, query, keys):
    write_note(entries)
    write_note(entries, "other", title="Fonts", symptom="blurry glyphs", tags=["web"])
    assert [note.key for note in library.search(query)] == keys


def test_endless_input_is_refused(cockpit):
    for command, size in (("match", 50), ("add --file -", 1)):
        refused = cockpit("notes", *command.split(), stdin=bytes(size * 10**6 + 1), exit_code=1)
        assert f"larger than {size} MB" in refused.stderr
