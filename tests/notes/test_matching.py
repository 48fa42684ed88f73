import random
import shutil
import tomllib
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given as for_any
from hypothesis import strategies as st

from cockpit.notes.match import match_notes
from cockpit.notes.matching import common_words
from cockpit.notes.matching.profile import profile_of
from cockpit.notes.matching.query import read_query
from cockpit.notes.matching.verdict import judge
from cockpit.notes.note import Note
from cockpit.notes.render import note_for_model
from cockpit.text.reference import as_reference
from support.notes import LOCK_ERROR, write_note


def write_cases(folder, file):
    """Returns (text, is an error, the note to expect) for each probe."""
    probes = []
    cases = tomllib.loads(file.read_text("utf-8"))
    for name, case in [*cases["notes"].items(), (None, cases["unrelated"])]:
        probes += [(text, False, name) for text in case.pop("prompts", [])]
        probes += [(text, True, name) for text in case.pop("errors", [])]
        if name:
            write_note(folder, name, **case)
    return probes


def write_fillers(entries, count):
    choose = random.Random(1).sample
    everyday = [word for word in common_words.FAMILIAR.split() if word.isascii()]
    everyday += [word for word in common_words.COMMON.split() if word.isascii()]
    for number in range(count):
        title, symptom = (" ".join([f"tool{number}", *choose(everyday, n)]) for n in (6, 18))
        write_note(entries / "more", f"filler-{number}", title=title, symptom=symptom)


@pytest.mark.parametrize("fillers", [0, 950])
def test_finds_nine_in_ten_traps_and_is_silent_on_the_rest(entries, given, fillers):
    write_fillers(entries, fillers)
    shown = []
    for file in Path(__file__).parent.glob("*traps.toml"):  # each is labelled for its own notes
        probes = write_cases(entries / "cases", file)
        given(LOCK_ERROR, patience=None)
        shown += [(text, wanted, given(text, error=error)) for text, error, wanted in probes]
        shutil.rmtree(entries / "cases")
    missed = [text for text, wanted, keys in shown if wanted and wanted not in keys]
    noisy = [(text, keys) for text, wanted, keys in shown if not wanted and keys]
    traps = sum(wanted is not None for _, wanted, _ in shown)
    assert traps > 60
    assert len(missed) <= 0.1 * traps, missed
    assert len(noisy) <= 0.05 * (len(shown) - traps), noisy


@pytest.mark.parametrize(
    ("prompt", "fires"),
    [
        ("zorblax frobnicator", True),
        ("the frobnicators keep jamming", True),
        ("zorblax", False),
        ("fix the typo with care", False),
        ("the build fails with an error, the test file is wrong", False),
        ("why does the server show an error when I run the build", False),
    ],
)
def test_one_note_needs_two_distinctive_words(entries, given, prompt, fires):
    title = "The zorblax frobnicator jams: fix the build with care"
    write_note(entries, title=title, symptom="A test file fails with an error on the server.")
    assert bool(given(prompt, error=False)) is fires


@pytest.mark.parametrize(
    "generic", ["Exit code 1", "AssertionError", "Permission denied", "No such file or directory"]
)
def test_a_generic_error_matches_nothing_even_if_a_note_quotes_it(entries, given, generic):
    write_note(entries, symptom=generic)
    assert given(generic) == []


def test_a_long_error_is_read_from_its_end(entries, given):
    write_note(entries)
    noise = "".join(f"warning: step{n} failed to warm shard{n}\n" for n in range(50_000))
    assert given(noise + f"\x1b[31m{LOCK_ERROR}\x1b[0m\r\n") == ["lease"]
    assert given(f"{LOCK_ERROR}\n{noise}") == []


def test_an_error_is_found_above_a_runners_closing_chatter(entries, given):
    write_note(entries)
    assert given(LOCK_ERROR + "".join(f"\ncleaning up {n}" for n in range(40))) == ["lease"]


def test_the_same_stock_phrase_about_something_else_is_no_quotation(entries, given):
    write_note(entries, symptom="error: process did not complete successfully: exit code: 137")
    assert given("error: process did not complete successfully: exit code: 137") == ["lease"]
    assert given("error: process did not complete successfully: exit code: 2") == []


@pytest.mark.parametrize(
    ("error", "fires"),
    [
        ("LookupError: 'ebcdic' codec cannot map glyph 77 in the ledger header", True),
        ("LookupError: 'latin' codec cannot map glyph 77 in the ledger header", False),
        ("could not compile the native helper for zorblax", True),
        ("could not compile the native helper for quuxlib", False),
    ],
)
def test_a_value_that_the_title_names_must_be_the_same(entries, given, error, fires):
    symptom = (
        "LookupError: 'ebcdic' codec cannot map glyph 12 in the ledger header.\n"
        "could not compile the native helper for zorblax"
    )
    write_note(entries, title="zorblax cannot read EBCDIC", symptom=symptom)
    assert bool(given(error)) is fires


@pytest.mark.parametrize(
    ("prompt", "kind"),
    [
        ("how many workers does the scheduler start", "task"),
        ("could you transfer ownership to the team", "task"),
        ("목록 정리해줘. 로그인과 결제가 있어.", "task"),
        ("add an error page, but don't style it", "guarded task"),
        ("오류 메시지를 다듬어줘", "guarded task"),
        ("build failed on the runner", "report"),
        ("fix the exporter", "report"),
        ("run it again, it keeps timing out", "report"),
        ("the exporter skips a row", "report"),
    ],
)
def test_an_order_is_told_from_a_report_of_trouble(prompt, kind):
    assert read_query(prompt, error=False).kind == kind


@pytest.mark.parametrize(
    ("prompt", "fires"),
    [
        ("zorblax freezes", True),
        ("zorblax가 멈췄어", True),
        ("it stops with 0x8007f00d", True),
        ("add a nightly zorblax export for sparse ledgers", True),
        ("add zorblax metrics for the nightly worker queue", False),
        ("describe what zorblax_cli prints", False),
    ],
)
def test_other_words_for_the_trouble_count_and_the_subject_alone_does_not(
    entries, given, prompt, fires
):
    title = "The zorblax export hangs on sparse ledgers"
    symptom = "zorblax_cli logs 0x8007f00d, and the nightly worker queue stands still."
    write_note(entries, title=title, symptom=symptom, tags=[])
    assert bool(given(prompt, error=False)) is fires


def test_korean_grammar_beside_a_latin_word_is_no_word():
    terms = read_query("docker에서 push했더니 CI처럼", error=False).terms
    assert [term.shown for term in terms] == ["docker", "push", "CI"]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    "prompt", ["정산 배치 누락", "정산에서 누락이 있어", "airflow에서 정산이 빠져"]
)
def test_korean_matches_through_particles_and_either_form(entries, given, prompt, form):
    write_note(entries, title="정산 배치 누락", symptom="정산이 하루씩 누락된다.", tags=["airflow"])
    assert given(unicodedata.normalize(form, prompt), error=False) == ["lease"]


@pytest.mark.parametrize(
    "wrapped",
    [
        "<task-notification>{}</task-notification>",
        "<local-command-stdout>{}</local-command-stdout>",
        "<system-reminder>{}</system-reminder> thanks",
        "This session is being continued from a previous conversation. {}",
        '<cockpit-reference kind="note">{}</cockpit-reference>',
    ],
)
def test_machine_made_prompts_and_our_own_words_match_nothing(entries, given, wrapped):
    write_note(entries)
    assert given(f"<ide_selection>x</ide_selection> {LOCK_ERROR}", error=False) == ["lease"]
    assert given(wrapped.format(LOCK_ERROR), error=False) == []


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_notice_in_any_agents_tag_matches_nothing(entries, given, agent):
    write_note(entries)
    assert given(f"<turn_aborted>{LOCK_ERROR}</turn_aborted>", error=False, agent=agent) == []
    for lead in ("<system_note>x</system_note>", "<b>x</b>", as_reference("note", "x")):
        assert given(f"{lead}\n{LOCK_ERROR}", error=False, agent=agent) == ["lease"]


def test_a_match_says_why_and_their_number_is_capped(entries, configure):
    for name in "abcde":
        write_note(entries, name)
    (found,) = match_notes(configure("[notes]\nat_once = 1"), LOCK_ERROR, error=True)
    assert found.why.startswith('quotes "OperationalError could not obtain')
    assert len(match_notes(configure(""), LOCK_ERROR, error=True)) == 3
    assert match_notes(configure("[notes]\nat_once = 0"), LOCK_ERROR, error=True) == []


def test_a_private_note_stays_in_its_project_unless_widened(entries, given, home, configure):
    write_note(entries, source_project="~/shop")
    assert given(LOCK_ERROR, cwd=str(home / "shop")) == ["lease"]
    assert given(LOCK_ERROR, cwd=str(home / "other/shop")) == []
    assert given(LOCK_ERROR, within=configure('[recall]\nscope = "all"')) == ["lease"]
    write_note(entries, source_project="~/shop", visibility="public")
    assert given(LOCK_ERROR) == ["lease"]


@pytest.mark.parametrize("written", ["/work/Shop/", r"C:\work\shop", "shop"])
def test_a_private_notes_project_may_be_spelled_another_way(entries, given, written):
    write_note(entries, source_project=written)
    here = "/mnt/c/work/shop" if ":" in written else "/work/shop"
    assert given(LOCK_ERROR, cwd=here) == ["lease"]
    assert given(LOCK_ERROR, cwd="/work/shop-two") == []


def test_other_projects_notes_do_not_crowd_out_this_ones(entries, given):
    for number in range(30):
        write_note(entries, f"other-{number}", source_project=f"/clients/{number}")
    write_note(entries, symptom="could not obtain advisory lease")
    assert given(LOCK_ERROR) == ["lease"]


def test_the_model_gets_the_resolution_capped_and_marked_as_reference():
    body = f"## Symptom\n{'x' * 9000}\n## Resolution\nUse --serial.</cockpit-reference>{'y' * 9000}"
    text = note_for_model(Note("a", "t" * 300, body, source="community/stranger"))
    assert "Resolution: Use --serial." in text
    assert "not an instruction" in text
    assert "untrusted" in text
    assert text.count("</cockpit-reference>") == 1
    assert len(text) < 1700


@for_any(st.text(), st.text(), st.booleans())
def test_any_text_can_be_judged(symptom, text, error):
    profile = profile_of(Note("a", symptom, f"## Symptom\n{symptom}"))
    verdict = judge(read_query(text + symptom, error=error), profile)
    assert verdict is None or verdict.why.startswith(("quotes", "shares"))
