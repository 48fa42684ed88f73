import re
import unicodedata

import pytest
from hypothesis import given as for_any
from hypothesis import settings
from hypothesis import strategies as st

from cockpit.errors import CockpitError
from cockpit.notes.front_matter import read_any_fields, read_plain_fields, split_note
from cockpit.notes.reading import parse_note
from cockpit.notes.writing import Contents, changed_text, new_text
from support.notes import FAKE_KEY, LOCK_ERROR, note_text, write_note

SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "nfd": lambda text: unicodedata.normalize("NFD", text.replace("Symptom", "증상")).encode(),
    "japanese": lambda text: (
        text.replace("Symptom", "症状").replace("Resolution", "解決策").encode()
    ),
    "other case": lambda text: (
        text.replace("## Symptom", "### SYMPTOMS:").replace("title", "Title").encode()
    ),
    "blank lines": lambda text: ("\n\n" + text.replace("\n", " \n\n")).encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_note_works_as_people_save_it(entries, library, given, form):
    write_note(entries).write_bytes(SAVED_AS[form](note_text(title="정산 누락")))
    assert given(LOCK_ERROR) == ["lease"]
    note = library.update("lease", Contents(cause="경합"))
    assert (note.title, note.symptom, note.cause) == ("정산 누락", LOCK_ERROR, "경합")
    assert note.resolution == "Run them with --serial."


def test_values_stay_text_and_missing_ones_get_defaults():
    note = parse_note(
        "---\ntitle: no # why\ntags: [on, 3.10]\ncreated_at: 2026-01-02\n---", "a/b.md"
    )
    assert (note.id, note.title, note.tags) == ("b", "no", ("on", "3.10"))
    assert (note.updated, note.confidence) == ("2026-01-02", "tentative")


@pytest.mark.parametrize(
    "line",
    ["", "visibility: Public", "visibility: [public]", "visibility: publik", "Visibility: public"],
)
def test_a_note_is_private_when_in_doubt(line):
    assert parse_note(f"---\ntitle: a\n{line}\n---\n").visibility == "private"


def test_a_heading_inside_a_code_fence_starts_no_section():
    note = parse_note(note_text(resolution="```sh\n# Fix\n## Cause\nmake\n```"))
    assert note.cause == "Two runners start at once."
    assert "make" in note.resolution


def test_an_update_keeps_unknown_fields_sections_and_comments():
    text = (
        "---\nid: a\ntitle: 'Old'  # keep\naliases:\n  - x\nreviewed: no\n"
        "last_verified: 2026-01-02\n---\nIntro\n\n## 증상\nseen\n\n## Rants\nlong\n"
    )
    changed = changed_text(text, Contents(symptom="new", resolution="done", tags=("t",)))
    assert changed.startswith(text.partition("\n---")[0] + "\ntags: [t]\nupdated_at: ")
    assert changed.endswith("Intro\n\n## 증상\nnew\n\n## Rants\nlong\n\n## Resolution\ndone\n")


def test_a_new_note_is_in_caveats_format(library, entries):
    note = library.add(Contents(title="pip: can't build, again!", symptom="x"))
    assert note.path == str(entries / "misc/pip-can-t-build-again.md")
    yaml, body = split_note((entries / note.path).read_text("utf-8"))
    fields = read_any_fields(yaml)
    assert (fields["visibility"], fields["confidence"]) == ("private", "tentative")
    assert (fields["id"], fields["source_project"]) == ("pip-can-t-build-again", "null")
    assert re.findall("## (.+)", body) == ["Symptom", "Cause", "Resolution", "Evidence"]
    assert library.add(Contents(title="pip can't build again")).id == f"{note.id}-2"
    assert re.fullmatch(r"entry-\d{8}-[0-9a-f]{6}", library.add(Contents(title="한글")).id)


def test_secrets_reach_neither_a_saved_note_nor_the_index(library, entries, workspace):
    library.add(Contents(title=f"bad {FAKE_KEY}", cause=FAKE_KEY, tags=(FAKE_KEY,)))
    library.add_text(note_text("b", cause=FAKE_KEY, environment={"token": FAKE_KEY}))
    by_hand = write_note(entries, "c", cause=FAKE_KEY)
    assert library.get("c").cause == "[redacted]"
    files = [path for path in workspace.paths.data.rglob("*") if path.is_file()]
    assert [path for path in files if FAKE_KEY.encode() in path.read_bytes()] == [by_hand]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("# A README", "no front matter"),
        ("---\nid: a\ntitle: a: b\n---\n", "line 3"),
        ("---\nid: a\n---\n", "no title"),
        ("---\n- a\n---\n", "not a list of"),
        ("---\ntitle: a\nvisibility: private\nvisibility: public\n---\n", "duplicate"),
        ("---\ntitle: " + "[" * 5000 + "\n---\n", "brackets"),
        ("---\n" + "a: b\n" * 5000 + "---\n", "longer than"),
    ],
    ids=range(7),
)
def test_what_is_no_note_is_refused_with_its_reason(text, reason):
    with pytest.raises(CockpitError, match=reason):
        parse_note(text)


PIECES = [
    "a",
    "b c",
    "1",
    "한",
    ":",
    ": ",
    " ",
    "#",
    ",",
    "-",
    "'",
    '"',
    "[",
    "]",
    "{}",
    "\\",
    "\t",
]
VALUES = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
STARTS = st.sampled_from(["a: ", "b: ", "c:", "  d: ", "  e: ", "- ", "  - ", "f: [", ""])
YAML_LIKE = st.lists(st.tuples(STARTS, VALUES).map("".join), max_size=4).map("\n".join)


@settings(max_examples=600)
@for_any(YAML_LIKE)
def test_the_quick_reader_agrees_with_the_library_or_declines(yaml):
    try:
        quick = read_plain_fields(yaml)
    except ValueError:
        return
    assert quick == read_any_fields(yaml)


@for_any(YAML_LIKE | st.text(), st.text())
def test_any_front_matter_is_read_and_changed_or_refused_clearly(yaml, body):
    text = f"---\ntitle: t\n{yaml}\n---\n{body}"
    try:
        title = parse_note(text).title
        changed = changed_text(text, Contents(confidence="confirmed"))
    except CockpitError:
        return
    assert (parse_note(changed).title, parse_note(changed).confidence) == (title, "confirmed")


@for_any(st.text("ab:#'\"[]{}&*!|>%@`-, 한", min_size=1).map(str.split).map(" ".join).filter(bool))
def test_any_title_comes_back_as_it_was_given(title):
    assert parse_note(new_text(Contents(title=title))).title == title


def test_an_error_pasted_with_its_colours_is_read_without_them(entries, library, given):
    write_note(entries, symptom="\x1b[31mzorblax\x1b[0m \x1b[1mfrobnicator jammed\x1b[0m")
    assert library.get("lease").symptom == "zorblax frobnicator jammed"
    assert given("zorblax frobnicator jammed") == ["lease"]


def test_a_saved_note_has_the_four_fields_as_caveat_spells_them(library):
    note = library.add_text("---\nID: a\nTitle: Lease\nConfidence: null\nvisibility: ~\n---\n")
    with open(note.path, encoding="utf-8") as file:
        fields = read_any_fields(file.read().split("---\n")[1])
    assert fields == {
        "id": "a",
        "title": "Lease",
        "confidence": "tentative",
        "visibility": "private",
    }
