import json
import os
import shutil
import subprocess
import sys
import unicodedata

import click
import pytest

from cockpit.cli import COMMANDS, cli
from cockpit.state.sessions import EditedState
from support.transcripts import APRIL, Claude, Codex


@pytest.fixture
def talk(home):
    (folder := home / "shop").mkdir()
    talk = Claude(home, cwd=folder).prompt("why does the walrus \x1b[31mcrash? <script>")
    talk.bash("pytest", "KeyError: 'tusk' ```", failed=True, tokens=84_000).reject("rm -r data")
    talk.edit(f"{folder}/src/cart.py", "tusk = None", "tusk = Tusk()")
    return talk.reply("결제 모듈의 tusk was never set.").title("Walrus crash")


def as_json(result):
    return json.loads(result.stdout)


def test_sessions_as_json(cockpit, talk, workspace):
    assert as_json(cockpit("sessions", "--json")) == [
        {
            "id": talk.id,
            "agent": "claude",
            "title": "Walrus crash",
            "cwd": talk.cwd,
            "project": talk.cwd,
            "team": None,
            "branch": None,
            "model": "claude-opus-4-6",
            "host": workspace.host,
            "last_reply": "결제 모듈의 tusk was never set.",
            "wants": None,
            "started": "2026-04-14T09:00:01Z",
            "updated": "2026-04-14T09:00:08Z",
            "state": "ended",
            "context": {
                "tokens": 84_000,
                "window": 200_000,
                "percent": 42,
                "zone": "declining",
                "estimated": True,
                "compacts_at": 167_000,
            },
            "tool_calls": 3,
            "failed_calls": 1,
            "rejected_calls": 1,
            "calls_since_compact": 2,
            "compactions": 0,
        }
    ]
    assert as_json(cockpit("sessions", "--json", "--live")) == []


def test_sessions_for_people(cockpit, talk):
    row = cockpit("sessions").stdout.splitlines()[1].split()
    assert [row[0], *row[3:]] == f"{talk.id[:8]} ended claude shop ~42% 3 Walrus crash".split()


def test_nothing_indexed_differs_from_no_match(home, cockpit):
    assert "Nothing is indexed" in cockpit("search", "walrus").stderr
    Claude(home).prompt("hello")
    assert cockpit("search", "walrus").stderr == "No match.\n"


def test_search_answers_each_line_of_stdin(cockpit, talk):
    lines = cockpit("search", "--json", "-", stdin=f"tusk\n{'x' * 30_000}\nwalrsu\n").stdout
    answers = [json.loads(line) for line in lines.splitlines()]
    assert [answer["match"] for answer in answers] == ["exact", "none", "near"]
    assert answers[0]["results"][0]["hits"][0]["role"] == "assistant"


def test_search_says_which_kind_of_match_it_was(cockpit, talk):
    result = cockpit("search", "crashed", "--agent", "claude")
    assert result.stderr.startswith("No exact match")
    assert "user: why does the walrus crash?" in result.stdout


def test_a_wrong_flag_value_is_bad_usage(cockpit):
    assert "not a date" in cockpit("search", "x", "--since", "soon", exit_code=2).stderr
    assert "not one of claude" in cockpit("search", "x", "--agent", "hal", exit_code=2).stderr


def test_regex_scans_the_archive(cockpit, talk):
    answer = as_json(cockpit("search", "--json", "--regex", r"key\w+: '\w{4}'"))
    assert [hit["role"] for hit in answer["results"][0]["hits"]] == ["tool_output"]
    assert as_json(cockpit("search", "--json", "--regex", "KEYERROR"))["results"] == []
    assert "not a regular expression" in cockpit("search", "--regex", "(", exit_code=1).stderr


def test_show_keeps_text_as_text(cockpit, talk):
    shown = cockpit("show", talk.id[:6]).stdout
    assert "why does the walrus crash? &lt;script>" in shown
    assert "````\nExit code 1\nKeyError: 'tusk' ```\n````" in shown
    assert "-tusk = None\n+tusk = Tusk()" in shown


def test_an_ambiguous_id_is_refused(home, cockpit):
    for session in ("ab", "abc", "abd"):
        Claude(home, session).prompt(f"I am {session}.")
    assert "I am ab." in cockpit("show", "ab").stdout
    assert "starts the ids of 3 sessions" in cockpit("show", "a", exit_code=1).stderr


@pytest.mark.parametrize("budget", [400, 900, 4000])
def test_context_stays_within_its_budget(home, cockpit, budget):
    for _ in range(9):
        Claude(home).prompt("연결 누수 " * 300).reply("풀을 닫았습니다. " * 300)
    digest = cockpit("context", "누수", "--budget", budget).stdout
    assert budget / 2 < len(digest.encode()) <= budget
    assert "2026-04-14 · shop · claude" in digest


@pytest.mark.parametrize("query", ["KeyError", "never set"])
def test_context_gives_the_question_the_fix_and_the_answer(cockpit, talk, query):
    digest = cockpit("context", query).stdout
    wanted = ("why does the walrus", query, "-tusk = None\n+tusk = Tusk()", "never set")
    assert [text for text in wanted if text not in digest] == []


def test_blame_tells_editing_from_discussing(home, cockpit, talk):
    reader = Claude(home, cwd=talk.cwd).read(f"{talk.cwd}/src/cart.py")
    talker = Codex(home).prompt("should src/cart.py be split?")
    Claude(home).prompt("the src of the cart py").read("/work/shop/lib/cart.py")
    wanted = [(talk.id, "edited"), (talker.id, "discussed"), (reader.id, "read")]
    found = as_json(cockpit("blame", "src/cart.py", "--json"))
    assert [(one["session"], one["how"]) for one in found] == wanted


def test_blame_takes_a_path_as_the_shell_completes_it(cockpit, talk, monkeypatch):
    monkeypatch.chdir(talk.cwd)
    found = as_json(cockpit("blame", os.path.join(".", "src", "cart.py"), "--json"))
    assert [one["session"] for one in found] == [talk.id]


def test_stats_count_what_a_fork_copied_once(home, workspace, cockpit, talk):
    fork = Claude(home, start=APRIL + 100)
    shutil.copy(talk.path, fork.path)
    for _ in range(3):
        fork.bash("make", "ld: cannot find -lssl", failed=True)
    with EditedState(workspace.paths.state, fork.id) as state:
        state.team = "red"
    totals = as_json(cockpit("stats", "--json"))
    assert (totals["sessions"], totals["prompts"], totals["tools"]) == (
        2,
        1,
        {"Bash": 5, "Edit": 1},
    )
    assert (totals["teams"]["red"]["tool_calls"], totals["teams"]["red"]["struggles"]) == (3, 1)
    assert "STRUGGLES" in cockpit("stats").stdout


def test_help_groups_every_command_by_task(cockpit):
    shown = cockpit("--help").stdout
    for task, names in COMMANDS.items():
        assert f"{task}:" in shown
        assert all(cli.get_command(click.Context(cli), name).name == name for name in names)
    assert "..." not in shown.partition("Watch:")[2]


def test_the_shell_completes_commands(cockpit, monkeypatch):
    assert "_COCKPIT_COMPLETE=bash_complete" in cockpit("completion", "bash").stdout
    typing = {"_COCKPIT_COMPLETE": "bash_complete", "COMP_WORDS": "cockpit se", "COMP_CWORD": "1"}
    for name, value in typing.items():
        monkeypatch.setenv(name, value)
    assert cockpit().stdout.split() == [
        f"plain,{name}" for name in ("search", "send", "serve", "sessions")
    ]


def test_no_command_imports_textual_until_the_app_opens():
    script = """
import sys, click
from cockpit.cli import cli
for name in cli.list_commands(None): cli.get_command(click.Context(cli), name)
print("textual" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


def test_what_an_agent_does_not_record_is_unknown_and_not_zero(home, cockpit):
    (folder := home / ".cursor/projects/work-shop/agent-transcripts").mkdir(parents=True)
    call = {"type": "tool_use", "name": "Shell", "input": {"command": "make"}}
    rows = [{"role": "assistant", "message": {"content": said}} for said in ([call], "Built.")]
    (folder / "one.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    (row,) = as_json(cockpit("sessions", "--json"))
    figures = ("tool_calls", "failed_calls", "compactions", "context")
    assert [row[name] for name in figures] == [1, None, None, None]
    assert as_json(cockpit("stats", "--json"))["failed_calls"] is None


def test_notes_show_beside_sessions(cockpit, talk):
    cockpit(
        "notes", "add", "Tusks need a default", "--symptom", "KeyError: tusk", "--resolution", "x"
    )
    answer = as_json(cockpit("search", "--json", "tusk"))
    assert ([note["title"] for note in answer["notes"]], len(answer["results"])) == (
        ["Tusks need a default"],
        1,
    )
    assert "note · tusks-need-a-default" in cockpit("search", "tusk").stdout
    assert as_json(cockpit("search", "--json", "tusk", "--agent", "claude"))["notes"] == []


def test_a_mistyped_command_is_guessed(cockpit):
    assert "Did you mean 'search'?" in cockpit("serach", "x", exit_code=2).stderr


def test_a_digest_keeps_a_match_at_the_very_end(home, cockpit):
    Claude(home).prompt("words and more " * 90 + "zeppelin")
    assert "zeppelin\n" in cockpit("context", "zeppelin", "--budget", 600).stdout


def test_a_title_is_composed(home, cockpit):
    Claude(home).prompt(unicodedata.normalize("NFD", "결제 누수"))
    assert as_json(cockpit("sessions", "--json"))[0]["title"] == "결제 누수"
