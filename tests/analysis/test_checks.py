import pytest

from cockpit.model import Call, Result
from support.events import Script

NOISY_PASS = "error: card declined\n[worker] job 3 failed, 2 errors kept\n 41 pass\n 0 fail"


def results(script):
    return {kind: check.verdict for kind, check in script.analysis().checks.latest.items()}


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("uv run --group dev pytest -q", "tests"),
        ("mise run test:unit", "tests"),
        ("mise exec -- go vet ./...", "lint"),
        ("pnpm --filter web check-types", "types"),
        ("turbo run build", "build"),
        ("./gradlew testDebugUnitTest", "tests"),
        ("node --test", "tests"),
        ("cargo check", "types"),
        ("ruff check --fix .", "lint"),
        ("prettier --check .", "lint"),
        ("bash scripts/run_tests.sh", "tests"),
        ("unheard-of npm test", "tests"),
        ("unheard-of run --env dev -- mypy src", "types"),
        ("unheard-of test", "tests"),
        ("docker compose exec api pytest", "tests"),
        ("ruff format .", None),
        ("npx playwright install", None),
        ("npm run build:clean", None),
        ("rm -r build", None),
        ("pkill jest", None),
        ("/tmp/shop-test --port 1", None),
        ("pytest --version", None),
        ("gh pr checks 4", None),
    ],
)
def test_a_check_is_known_behind_task_runners_and_wrappers(command, kind):
    assert list(results(Script().run(command, "done"))) == [kind] * bool(kind)


@pytest.mark.parametrize(
    ("command", "output", "outcome", "verdict"),
    [
        ("bun test | tail", NOISY_PASS, "ok", "passed"),
        ("bun test | tail", " 40 pass\n 1 fail", "ok", "failed"),
        ("cargo test | tail", "1 passed; 2 failed\n3 passed; 0 failed", "ok", "failed"),
        ("mise run lint | tail", "[lint:go] 2 issues:\n[lint:go] * unused: 2", "ok", "failed"),
        ("pnpm build | tail -1", "\u2009ELIFECYCLE\u2009 Command failed.", "ok", "failed"),
        ("tsc | head -20", "", "ok", "passed"),
        ("pytest | head -3", "one\ntwo\nthree", "ok", "unknown"),
        ("pytest > log; echo", "", "ok", "unknown"),
        ("tsc | grep error", "", "ok", "unknown"),
        ("pytest | grep -c FAILED", "0", "failed", "unknown"),
        ("pytest | grep FAILED | wc -l", "   7", "ok", "failed"),
        ("pytest | grep passed", "9 passed", "ok", "passed"),
        ("pytest &", "", "ok", "unknown"),
        ("git stash && pytest; git stash pop", "9 passed", "ok", "unknown"),
        ("pytest", "Exit code 127\nbash: pytest: command not found", "failed", "unknown"),
        ("pytest && git push", "9 passed\n ! [rejected] main", "failed", "passed"),
        ("pytest --cov", "9 passed\nCoverage is too low", "failed", "failed"),
    ],
)
def test_how_a_check_ended(command, output, outcome, verdict):
    assert list(results(Script().run(command, output, outcome)).values()) == [verdict]


def test_a_check_that_went_to_the_background_is_unknown():
    script = Script().add(Call("a", "Bash", "shell", "pytest"), Result("a", background="task"))
    assert results(script) == {"tests": "unknown"}


def test_of_several_checks_in_a_line_only_the_one_that_failed_is_blamed():
    line = "ruff check . && mypy . && pytest"
    assert set(results(Script().run(line)).values()) == {"passed"}
    for kind, output in (("tests", "1 failed"), ("types", "a.py:1: error: x"), ("lint", "F401")):
        found = results(Script().fail(line, output))
        assert (found.pop(kind), set(found.values())) == ("failed", {"unknown"})


def test_the_last_known_result_stands_with_the_edits_since():
    script = Script().fail("pytest", "1 failed")
    failed_at = script.time
    script.edit("/a.py").edit("/README.md").run("ruff check .").edit("/b.py").run("pytest &")
    tests, lint = script.analysis().checks.latest.values()
    assert (tests.verdict, tests.time, tests.edits_since) == ("failed", failed_at, 2)
    assert (lint.verdict, lint.edits_since) == ("passed", 1)
