import re

import pytest

from cockpit.text.section import RULES


def test_the_rules_carry_the_configured_numbers(cockpit, configure):
    assert "50 tool calls, 30 minutes, 50% of the context" in cockpit("rules").stdout
    configure('[hygiene]\ncompact_calls = 80\ncompact_context = "90k"\nsession_minutes = 60')
    printed = cockpit("rules").stdout
    assert "80 tool calls, 30 minutes, 90k tokens" in printed
    assert "30 to 60 minutes" in printed


def test_a_limit_that_is_off_is_not_a_rule(cockpit, configure):
    limits = "compact_calls", "compact_minutes", "compact_context", "session_minutes"
    configure("[hygiene]\nadvise_on_degradation = false\n" + " = 0\n".join(limits) + " = 0")
    printed = cockpit("rules", "--short").stdout
    assert "minutes" not in printed
    assert "Compact at" not in printed
    assert "one job per session" in printed


def test_the_rules_come_in_korean(cockpit, configure):
    configure('language = "ko"')
    assert "도구 호출 50회" in cockpit("rules").stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_writing_keeps_one_section_and_touches_nothing_else(
    cockpit, configure, home, encoding, newline
):
    file, top, bottom = home / "CLAUDE.md", f"# 우리 팀  {newline}", f"{newline}More.{newline}"
    file.write_bytes(top.encode(encoding))
    cockpit("rules", "--write", file)
    file.write_bytes((file.read_bytes().decode(encoding) + bottom).encode(encoding))
    before = file.read_bytes()
    assert before.startswith(top.encode(encoding))
    assert set(re.findall(r"\r\n|\r|\n", before.decode(encoding))) == {newline}

    configure("[hygiene]\ncompact_calls = 80")
    cockpit("rules", "--write", file)
    assert file.read_bytes() == before.decode(encoding).replace("50 tool", "80 tool").encode(
        encoding
    )
    assert "up to date" in cockpit("rules", "--write", file).stdout


def test_a_missing_file_is_created(cockpit, home):
    cockpit("rules", "--write", "docs/workflow.md")
    assert (home / "docs/workflow.md").read_text().startswith(f"{RULES.begin}\n## Working rules")


def test_a_marker_without_its_mate_is_refused(cockpit, home):
    text = f"Intro\n{RULES.begin}\nMy own words\n"
    (home / "AGENTS.md").write_text(text)
    assert "line 2" in cockpit("rules", "--write", "AGENTS.md", exit_code=1).stderr
    assert (home / "AGENTS.md").read_text() == text


def test_markers_shown_as_an_example_are_left_alone(cockpit, home):
    text = f"```\n{RULES.begin}\nexample\n{RULES.end}\n```\n"
    (home / "AGENTS.md").write_text(text)
    cockpit("rules", "--write", "AGENTS.md")
    assert (home / "AGENTS.md").read_text().startswith(f"{text}\n{RULES.begin}")
