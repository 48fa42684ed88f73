import json
import time

import pytest
from markdown_it import MarkdownIt

from support.transcripts import Claude, Codex

NO_VIPS = "ImportError: libvips.so.42: cannot open shared object file"
NO_TABLE = 'ERROR:  relation "orders" does not exist'
DAY = 86_400


def test_json_has_each_episode_with_its_fix_and_cost(cockpit, session):
    review = json.loads(cockpit("review", "1111", "--json").stdout)
    loop, churn, broken, correction = review["episodes"]
    assert review["session"] == session.id
    assert (loop["kind"], loop["count"], loop["resolved"]) == ("failure_loop", 4, True)
    assert "+conn.release()" in loop["fix"]
    assert loop["cost"] == {"seconds": 342, "tokens": 65_000, "calls": 9}
    assert (churn["problem"], correction["problem"], correction["fix"]) == (1, 2, None)
    assert [e["weight"] for e in (loop, churn, broken)] == ["major", "minor", "major"]
    assert len(review["timeline"]["compactions"]) == 1


def test_text_is_of_the_latest_session_here(cockpit, home, session):
    Claude(home, cwd="/elsewhere", start=session.time + 60).prompt("Later, and elsewhere")
    Claude(home, cwd=home, start=session.time - DAY).prompt("Earlier, and here")
    text = cockpit("review").stdout
    assert text.startswith("Make the order tests pass\n")
    assert "1. failed 4x RuntimeError: pool exhausted" in text
    assert "   Fix\n     edited db.py\n     +conn.release()\n" in text
    assert text.splitlines()[2:5] == ["Bash 5 (4 failed), Edit 4", "tests passed", "1 file +4 -3"]
    assert "▲ 1 compaction" in text
    assert "\x1b" not in text
    assert "Nothing to review" in cockpit("review", "--project", "/elsewhere").stdout


def test_markdown_keeps_a_transcripts_text_as_text(cockpit, session):
    html = MarkdownIt().render(cockpit("review", "--markdown").stdout)
    assert '<code class="language-diff">edited db.py\n+conn.release()' in html
    assert "<b>" not in html
    assert "&lt;b&gt;</h2>" in html


def test_a_fix_is_shown_without_the_indentation_that_its_lines_share(cockpit, home):
    claude = Claude(home, cwd=home).prompt("Go")
    for _ in range(4):
        claude.bash("make", NO_TABLE, failed=True).wait(110)
    claude.edit("a.py", "        if x:\n            y()", "        if x:\n            z()")
    claude.bash("make")
    assert " if x:\n-    y()\n+    z()\n" in cockpit("review", "--markdown").stdout


def test_minor_problems_get_a_line_each(cockpit, home):
    claude = Claude(home, cwd=home).prompt("Go")
    for _ in range(3):
        claude.bash("make", NO_TABLE, failed=True)
    claude.bash("make")
    *_, heading, line = cockpit("review").stdout.splitlines()
    assert heading == "Minor"
    assert line.startswith('1. failed 3x relation "orders" does not exist · resolved')


def test_failures_after_a_stash_and_a_new_prompt_recur(cockpit, home):
    for days in (2, 3):
        claude = Claude(home, start=time.time() - days * DAY).prompt("Go").bash("git stash")
        claude.reply("Stashed.").prompt("Now run the tests")
        for _ in range(3):
            claude.bash("pytest", NO_VIPS, failed=True)
    (error,) = json.loads(cockpit("review", "--since", "30d", "--json").stdout)["errors"]
    assert (error["error"], error["failures"]) == (NO_VIPS, 6)


def test_a_subagents_struggle_is_listed_under_its_name_where_it_happened(cockpit, home):
    claude = Claude(home, cwd=home).prompt("Go").bash("ls").reply("I will delegate.")
    helper = claude.subagent().wait(60).prompt("Audit the pool")
    for _ in range(4):
        helper.bash("make", NO_TABLE, failed=True).wait(110)
    claude.wait(900).reply("It gave up.")
    review = json.loads(cockpit("review", "--json").stdout)
    episode = review["episodes"][0]
    assert (episode["subagent"], episode["weight"]) == ("Audit the pool", "major")
    assert 0 < episode["position"] <= episode["end"] < review["timeline"]["events"] - 1
    assert "1. Audit the pool (subagent) failed 4x" in cockpit("review").stdout


def test_thresholds_come_from_the_settings(cockpit, configure, session):
    configure("[struggle]\nfailure_loop = 5\nedit_churn = 0\nuser_correction = 4\nstill_broken = 0")
    assert json.loads(cockpit("review", "--json").stdout)["episodes"] == []


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["review"], 1, "no session to review in"),
        (["review", "nope"], 1, "no session has the id 'nope'"),
        (["review", "--since", "soon"], 2, "--since"),
        (["review", "abc", "--since", "3d"], 2, "names one session"),
        (["review", "--json", "--markdown"], 2, "Choose one"),
        (["fix"], 2, "Give the error"),
    ],
)
def test_bad_input_is_named(cockpit, home, arguments, code, message):
    Claude(home, cwd="/elsewhere").prompt("Hello")
    assert message in cockpit(*arguments, stdin="", exit_code=code).stderr


def test_recurring_errors_come_costliest_first_and_a_fork_adds_nothing(cockpit, home):
    now = time.time()
    for days, writer in ((2, Claude), (3, Codex), (60, Claude)):
        one = writer(home, start=now - days * DAY).prompt("Go")
        one.bash("make db", NO_TABLE, failed=True).bash("make db")
        one.bash("pytest", NO_VIPS, failed=True).wait(100).bash("pytest", NO_VIPS, failed=True)
        one.bash("pytest -k x", "AssertionError", failed=True)
    lone = Claude(home, start=now - DAY).prompt("Go").bash("tox", "KeyError: 'vat'", failed=True)
    fork = Claude(home, start=now).raw(lone.path.read_text("utf-8"))
    fork.tip = lone.tip
    fork.prompt("Something else").bash("ls")

    errors = json.loads(cockpit("review", "--since", "30d", "--json").stdout)["errors"]
    assert [(e["error"], e["failures"], len(e["sessions"]), e["resolved"]) for e in errors] == [
        (NO_VIPS, 4, 2, False),
        (NO_TABLE, 2, 2, True),
    ]
    assert "4 failures in 2 sessions · 3m" in cockpit("review", "--since", "30d").stdout
    assert "2. **relation" in cockpit("review", "--since", "30d", "--markdown").stdout
    assert "No error struck" in cockpit("review", "--since", "30d", "--agent", "codex").stdout


@pytest.fixture
def fixed_in_codex(home):
    codex = Codex(home, cwd="/work/gallery").prompt("Make thumbnails")
    return codex.bash("pytest", NO_VIPS, failed=True).bash("apt install libvips").bash("pytest")


def test_fix_finds_another_agents_fix_by_argument_or_stdin(cockpit, fixed_in_codex):
    log = f'Traceback (most recent call last):\r\n  File "/x/y.py", line 3\r\n{NO_VIPS}\r\n'
    text = cockpit("fix", NO_VIPS.replace("42", "41")).stdout
    assert text.startswith("Fixed 2026-04-14 in codex (gallery): cockpit show")
    assert text.endswith("$ apt install libvips\n")
    for data in (log.encode("utf-16"), b"\xff\n" + log.encode(), log):
        assert cockpit("fix", stdin=data).stdout == text
    (found,) = json.loads(cockpit("fix", "--json", NO_VIPS).stdout)
    assert (found["session"], found["fix"]) == (fixed_in_codex.id, "$ apt install libvips")


def test_fix_says_why_it_offers_nothing(cockpit, fixed_in_codex):
    assert "any cause" in cockpit("fix", "exit 1").stderr
    assert "No fix is known" in cockpit("fix", NO_TABLE).stderr
    assert cockpit("fix", "--json", "AssertionError").stdout == "[]\n"


def test_a_call_that_has_not_ended_counts_as_it_does_in_the_list(cockpit, home):
    talk = Claude(home).prompt("build it").bash("make")
    talk.block({"type": "tool_use", "id": "toolu_open", "name": "Bash", "input": {"command": "ls"}})
    assert json.loads(cockpit("review", talk.id, "--json").stdout)["cost"]["calls"] == 2
