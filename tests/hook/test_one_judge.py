"""The hook's cheap test lets through every call that the analysis judges to have failed."""

import pytest

from cockpit.hook.handlers.calls import call_events, judged
from cockpit.hook.session import may_have_failed
from cockpit.parsers.hooks import Fields, Occasion
from support.notes import LOCK_ERROR, write_note

COMMANDS = [
    "make migrate",
    "make migrate; echo exit=$?",
    "make migrate || true",
    "cd db\nmake migrate\necho done",
    "psql -f schema.sql",
    "pytest 2>&1 | tail -5",
    "curl localhost/health",
    "cat a.sql | psql",
    "echo x > /etc/hosts",
    "sed -i s/a/b/ x",
    "lsof -i :80 && ./serve",
    "headscale serve | tail",
    "grep -rn Error src | head",
    "cat -A a.txt | head",
]
OUTPUTS = [LOCK_ERROR, "exit=2", "2 failed", "502", "a.go:1:2: undefined: x", "오류: 없음.", "fine"]
OUTPUTS += ["cat: illegal option -- A", "zsh:1: no matches found: a?", "1 issues:"]


@pytest.mark.parametrize("outcome", ["ok", "unknown", "failed"])
def test_the_cheap_test_is_a_superset_of_the_judge(outcome):
    failures = 0
    for command in COMMANDS:
        for output in OUTPUTS:
            call = {"tool": "Bash", "command": command, "arguments": Fields({"command": command})}
            occasion = Occasion("claude", "s", outcome=outcome, output=output, **call)
            if judged(*call_events(occasion), None).verdict == "failed":
                failures += 1
                assert may_have_failed(occasion), (command, output)
    assert failures > len(COMMANDS)


@pytest.mark.parametrize("command", ["make migrate; echo exit=$?", "psql -f schema.sql"])
def test_a_failure_with_a_hidden_exit_code_is_answered(hook, workspace, command):
    write_note(workspace.paths.notes / "entries")
    assert "--serial" in hook.call(command, LOCK_ERROR).given


def test_what_only_prints_files_stays_cheap():
    command = "cd src && grep -rn Error . 2>/dev/null | head"
    assert not may_have_failed(Occasion("claude", "s", command=command, output=LOCK_ERROR))
