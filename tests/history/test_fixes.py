import json

import pytest

from support.transcripts import APRIL, Claude

NO_YAML = "ModuleNotFoundError: No module named 'yaml'"
DAY = 86_400


@pytest.fixture
def session(home):
    """Starts sessions a day apart."""
    days = iter(range(99))
    return lambda **how: Claude(home, start=APRIL + DAY * next(days), **how).prompt("Go on")


@pytest.fixture
def given(session, cockpit):
    """What the model would get in a new session with this failure."""

    def fail(command="pytest", error=NO_YAML, **how):
        latest = session(**how).bash(command, error, failed=True)
        said = json.loads(cockpit("replay", "--json", latest.id).stdout)
        return "".join(x["text"] for x in said if (x["kind"], x["to"]) == ("fix", "model"))

    return fail


def fixed(claude, *commands):
    claude.bash("pytest", NO_YAML, failed=True)
    for command in commands:
        claude.bash(command)
    return claude.bash("pytest")


def test_a_long_fix_is_only_seen_before(session, given, cockpit):
    fixed(session(), "uv sync", "rm -r build", "mkdir out")
    assert given() == ""
    shown = cockpit("fix", NO_YAML).stdout
    assert shown.startswith("Seen 2026-04-14")
    assert "may not carry over" in shown


def test_a_way_round_a_guard_is_never_given(session, given, cockpit):
    fixed(session(), "pip install --break-system-packages pyyaml")
    assert given() == ""
    assert "went round a guard" in cockpit("fix", NO_YAML).stdout


@pytest.mark.parametrize(
    ("error", "file", "is_given"),
    [
        (NO_YAML, "requirements.txt", True),
        (NO_YAML, "tests/test_cart.py", False),
        ("cart.go:9:2: result of flush is dropped", "cart.go", False),
    ],
)
def test_a_diff_is_given_unless_it_was_for_one_place(session, given, error, file, is_given):
    claude = session().bash("make", error, failed=True)
    claude.edit(f"/work/shop/{file}", "flask", "flask\npyyaml").bash("make")
    assert (f"edited {file}\n flask\n+pyyaml" in given("make", error)) == is_given


def test_a_cd_goes_to_the_checkout_of_today(session, given):
    error = "fatal: pathspec 'web/a.ts' did not match any files"
    claude = session(cwd="/work/shop/.worktrees/one").bash("git add web/a.ts", error, failed=True)
    claude.reply("The shell is still in the web folder.")
    claude.bash("cd /work/shop/.worktrees/one && git add web/a.ts")
    text = given("git add web/b.ts", error, cwd="/work/shop/.worktrees/two")
    assert "$ cd /work/shop/.worktrees/two && git add" in text
    assert "The agent said: The shell is still in the web folder." in text


def test_a_change_is_not_given_to_a_call_that_has_it(session, given):
    session().bash("pytest", NO_YAML, failed=True).bash("PYTHONPATH=lib pytest")
    assert given("PYTHONPATH=lib pytest") == ""
    assert "PYTHONPATH=lib" in given()


def test_an_error_that_a_later_passing_run_prints_is_no_longer_a_key(session, given):
    fixed(session(), "uv sync")
    assert "uv sync" in given()
    session().bash("pytest", f"{NO_YAML}\n3 passed")
    assert given() == ""


def test_a_fix_that_did_not_help_loses_standing_until_it_helps_again(session, given):
    fixed(session(), "uv sync")
    session().bash("pytest", NO_YAML, failed=True).bash("uv sync").bash(
        "pytest", NO_YAML, failed=True
    )
    assert given() == ""
    fixed(session(), "uv sync")
    assert "It helped in 2 of 3 tries." in given()


def test_another_edit_to_the_same_file_costs_a_fix_no_standing(session, given):
    for line, fails_again in (("pyyaml", False), ("yml", True)):
        claude = session().bash("pytest", NO_YAML, failed=True).edit("/work/shop/req.in", "", line)
        claude.bash("pytest", NO_YAML * fails_again, failed=fails_again)
    assert "+pyyaml" in given()


def test_a_fix_marked_wrong_stays_so_when_it_is_learned_again(session, given, cockpit):
    fixed(session(), "uv sync")
    (found,) = json.loads(cockpit("fix", "--json", NO_YAML).stdout)
    assert "no fix has the id" in cockpit("fix", "--wrong", "nope", exit_code=1).stderr
    cockpit("fix", "--wrong", found["id"])
    fixed(session(), "uv sync --all-extras")
    cockpit("index", "--rebuild")
    assert (given(), cockpit("fix", "--json", NO_YAML).stdout) == ("", "[]\n")
    fixed(session(), "pip install pyyaml")
    assert "pip install pyyaml" in given()
