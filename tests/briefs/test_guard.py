import json
import logging
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cockpit.briefs import check_brief, inject_rules

MIXED = "Research the options.\nThen implement the best one.\n"


def kinds(text):
    return [warning.kind for warning in check_brief(text).warnings]


def test_size_is_counted_in_characters_from_the_limit_on():
    assert kinds("가" * 2999) == []
    assert kinds("가" * 3000) == ["size"]


def test_size_is_the_same_however_the_text_was_saved():
    text = "\ufeff" + unicodedata.normalize("NFD", "한글\r\n" * 999)
    assert check_brief(text).characters == 2997


def test_a_long_brief_is_split_at_a_heading():
    text = "# Schema\n" + "A column.\n" * 180 + "# Endpoints\n" + "A route.\n" * 220
    (warning,) = check_brief(text).warnings
    assert "2 phases" in warning.message
    assert 'line 182 ("# Endpoints")' in warning.message


def test_a_mixed_brief_names_both_lines():
    (warning,) = check_brief(MIXED).warnings
    assert 'line 1 ("Research the options.")' in warning.message
    assert 'line 2 ("implement the best one.")' in warning.message


def test_a_warning_quotes_no_secret():
    key = "ghp_" + "a1B2" * 9
    (warning,) = check_brief(f"Research {key} and implement it.").warnings
    assert key[:10] not in warning.message


def test_warnings_are_logged(caplog):
    check_brief(MIXED, log=False)
    report = check_brief(MIXED)
    assert caplog.record_tuples == [("cockpit.briefs", logging.WARNING, report.warnings[0].message)]


def test_settings_move_the_limit_and_turn_warnings_off(configure):
    configure("[briefs]\nwarn_characters = 20\nwarn_mixed = false")
    assert kinds(MIXED) == ["size"]
    configure("[briefs]\nwarn_characters = 0")
    assert kinds(MIXED * 100) == ["mixed"]


def test_warnings_follow_the_locale(monkeypatch):
    monkeypatch.setenv("LANG", "ko_KR.UTF-8")
    assert "조사와 구현" in check_brief(MIXED).warnings[0].message


def test_rules_are_injected_once_and_raise_no_warning(configure):
    configure('[hygiene]\ncheckpoint_path = "memory/checkpoints/{task_id}.md"')
    brief = "x" * 2998 + "\n"
    once = inject_rules(brief, "T-1")
    assert once.startswith(brief)
    assert "memory/checkpoints/T-1.md" in once
    assert inject_rules(once, "T-1") == once
    assert inject_rules(once, "T-2") == inject_rules(brief, "T-2")
    assert check_brief(once) == check_brief(brief)


@given(st.lists(st.sampled_from([*'`"#*:,.\n -1', "research ", "and ", "fix ", "조사", "하고"])))
def test_any_text_is_measured(pieces):
    text = "".join(pieces)
    assert check_brief(text).characters == len(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_command_reads_stdin_in_any_encoding(cockpit, encoding):
    result = cockpit("brief", "--json", stdin=MIXED.replace("\n", "\r\n").encode(encoding))
    report = json.loads(result.stdout)
    assert (report["characters"], report["warnings"][0]["kind"]) == (len(MIXED), "mixed")


def test_strict_fails_on_a_warning_only(cockpit):
    cockpit("brief", stdin=MIXED)
    cockpit("brief", "--strict", stdin="Rename the field.")
    assert "1 warning" in cockpit("brief", "--strict", stdin=MIXED, exit_code=1).stderr


def test_inject_keeps_warnings_out_of_the_brief(cockpit):
    result = cockpit("brief", "--inject", "--task", "T-1", stdin=MIXED)
    assert result.stdout == inject_rules(MIXED, "T-1")
    assert "mixes research" in result.stderr


@pytest.mark.parametrize("data", ["조사".encode("cp949"), b"PK\0\0"])
def test_a_file_that_is_not_text_is_named(cockpit, home, data):
    (home / "brief.md").write_bytes(data)
    assert "brief.md is not" in cockpit("brief", "brief.md", exit_code=1).stderr


def test_a_phase_begins_at_its_title_and_not_at_the_blank_line_above():
    brief = "word " * 310 + "\n\n\n**Phase 2** ship it\n" + "word " * 310
    assert 'line 4 ("**Phase 2** ship it")' in check_brief(brief).warnings[0].message
