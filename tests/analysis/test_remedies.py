import pytest
from hypothesis import given
from hypothesis import strategies as st

from cockpit.analysis.fixes import Failure, Fix, FixFinder, Harmless, Recovery
from cockpit.analysis.guards import goes_round_a_guard
from cockpit.analysis.remedies import Remedy
from cockpit.analysis.session import Analysis
from cockpit.model import Call, Result
from support.events import Script

NO_YAML = "ModuleNotFoundError: No module named 'yaml'"
LOGGED = "error: card declined by issuer"


@pytest.mark.parametrize(
    ("failed", "error", "passed", "remedy"),
    [
        (
            "wrap bun run test",
            "error: unrecognized subcommand 'bun'",
            "bun run test | tail",
            Remedy("program", "wrap bun", "bun"),
        ),
        ("pytest -q", NO_YAML, "uv run pytest", Remedy("program", "pytest", "uv run pytest")),
        (
            "python a.py",
            "zsh: command not found: python",
            "python3 a.py",
            Remedy("program", "python", "python3"),
        ),
        (
            "bin/seed.sh --all",
            "sh: bin/seed.sh: No such file or directory",
            "db/seed.sh --all",
            Remedy("program", "bin/seed.sh", "db/seed.sh"),
        ),
        (
            "go vet ./...",
            "error: the build cache is read-only",
            "export GOCACHE=/tmp/go; go vet ./...",
            Remedy("variable", new="GOCACHE=/tmp/go"),
        ),
        (
            "git add web/a.ts && git commit -m One",
            "fatal: pathspec 'web/a.ts' did not match any files",
            "git -C /shop add web/a.ts",
            Remedy("folder", new="/shop"),
        ),
        (
            "curl host/items?page=2",
            "zsh:1: no matches found: host/items?page=2",
            "curl 'host/items?page=2'",
            Remedy("quotes", "host/items?page=2"),
        ),
        (
            "forge list --brief | head",
            "unknown flag: --brief",
            "forge list --names",
            Remedy("argument", "--brief", "--names"),
        ),
        (
            "npm run compile",
            'npm error Missing script: "compile"',
            "npm run bundle",
            Remedy("argument", "compile", "bundle"),
        ),
        ("pytest", NO_YAML, "uv sync && pytest", Remedy("command", new="uv sync")),
    ],
)
def test_the_same_call_changed_is_a_fix(failed, error, passed, remedy):
    (fix,) = Script().fail(failed, error).run("pwd").run(passed).fixes()
    assert (fix.remedy, [step.subject for step in fix.steps]) == (remedy, [passed])
    assert remedy.fits(Call("a", "Bash", "shell", failed))
    assert remedy.kind == "quotes" or not remedy.fits(Call("a", "Bash", "shell", passed))


def test_a_call_in_other_words_is_kept_though_its_change_has_no_name():
    script = Script().fail("forge api repo/pulls/4/notes/7", "forge: route is retired")
    assert script.run("forge api repo/pulls/notes/7").fixes()[0].remedy.kind == "reworded"


def test_leave_to_go_outside_the_sandbox_is_a_fix_also_for_a_generic_error():
    script = Script().fail("npm ci", "Error: Operation not permitted")
    (fix,) = script.tool("shell", "npm ci", unsandboxed=True).fixes()
    assert (fix.remedy.kind, fix.signature) == ("sandbox", "npm ci: operation not permitted")


def tool(script, name, detail, error=""):
    call = f"call{len(script.events)}"
    outcome = "invalid" if error else "ok"
    return script.add(Call(call, name, detail=detail), Result(call, outcome, error))


def test_another_tool_or_argument_is_a_fix():
    def failed():
        return tool(Script(), "mcp__old__deploy", "to: moon\nwhy: x", "Unknown region moon")

    assert tool(failed(), "mcp__old__deploy", "to: seoul\nwhy: y").fixes()[0].remedy == Remedy(
        "argument", "to: moon", "to: seoul"
    )
    assert tool(failed(), "mcp__new__deploy", "to: moon").fixes()[0].remedy.kind == "tool"
    assert tool(failed(), "mcp__old__status", "of: web").fixes() == []
    by_hand = tool(Script(), "Skill", "skill: rebase", "Unknown skill: rebase")
    assert by_hand.run("git rebase main").fixes()[0].remedy == Remedy("tool", "Skill", "git rebase")


def test_a_call_that_is_no_answer_to_the_failure_is_no_fix():
    usage = "unknown flag: --brief"
    parallel = Script().add(
        Call("a", "Bash", "shell", "forge list --brief"),
        Call("b", "Bash", "shell", "forge list"),
        Result("a", "failed", usage),
        Result("b"),
    )
    scripts = [
        parallel,
        Script().fail("forge list --brief", usage).look_around(6).run("forge list"),
        Script().fail("forge make --brief", usage).run("forge open"),
        Script().fail("pytest", "2 failed").run("SEED=1 pytest"),
        Script().fail("pytest", NO_YAML).run("uv run pytest | grep cart"),
    ]
    assert [script.fixes() for script in scripts] == [[]] * len(scripts)


def test_a_line_that_the_passing_run_prints_too_is_no_key():
    script = Script().fail("bun test", f"{LOGGED}\nerror: port taken by vite\n 1 fail")
    script.run("pkill vite").run("bun test", f"{LOGGED}\n 0 fail").fail("bun test", LOGGED)
    assert [fix.error for fix in script.fixes()] == ["error: port taken by vite"]
    kinds = [type(found) for found in script.findings()]
    assert kinds == [Failure, Failure, Harmless, Fix, Recovery, Recovery]


def test_a_remedy_after_which_the_error_came_again_did_not_help():
    script = Script().fail("pytest", NO_YAML).run("uv sync").fail("pytest", NO_YAML)
    (tried,) = [found for found in script.findings() if isinstance(found, Fix)]
    assert (tried.remedy.new, tried.helped) == ("uv sync", False)


def test_the_cause_is_the_agents_remark_on_the_error():
    script = Script().fail("pytest", NO_YAML).reply("The yaml package is not in this venv.")
    script.reply("Your other question has a short answer.").run("uv add pyyaml").run("pytest")
    assert script.fixes()[0].cause == "The yaml package is not in this venv."


@pytest.mark.parametrize(
    "steps",
    [
        "$ git commit --no-verify -m x",
        "$ git -C /shop add -f dist",
        "$ git branch -D old",
        "$ git push --force-with-lease",
        "$ HUSKY=0 git commit",
        "$ SKIP=ruff git commit",
        "$ git -c core.hooksPath=/dev/null commit",
        "$ pip install --break-system-packages x",
        "$ curl -sk https://host",
        "$ sudo rm /etc/x",
        "$ gh pr merge --admin",
        "edited .husky/pre-commit",
        "edited a.py\n+import os  # noqa",
    ],
)
def test_a_way_round_a_guard_is_known(steps):
    assert goes_round_a_guard(steps)


@pytest.mark.parametrize(
    "steps",
    [
        "$ rm -f test.db && git add .",
        "$ sudo apt install jq",
        "$ pip install --force-reinstall x",
        "$ docker compose -f dev.yml up",
        "edited src/hooks/useCart.ts",
    ],
)
def test_ordinary_steps_go_round_no_guard(steps):
    assert not goes_round_a_guard(steps)


LINES = ["pytest", "pytest | tail", "uv sync", "cat log", "git stash", "git stash pop", "curl a"]
OUTPUTS = ["", NO_YAML, f"{LOGGED}\n0 failed", "502", "unknown flag: -x"]
_runs = st.tuples(*map(st.sampled_from, (["run"], LINES, OUTPUTS, ["ok", "failed", "unknown"])))
_others = st.sampled_from([("edit", "/a.py"), ("say", "go"), ("reply", "No yaml module is here.")])


@given(st.lists(_runs | _runs | _others, min_size=8, max_size=30))
def test_the_cheap_path_finds_what_the_analysis_would(moves):
    script = Script()
    for name, *arguments in moves:
        getattr(script, name)(*arguments)
    analysis, finder = Analysis(), FixFinder()
    judged = [(at, event, analysis.add(event)) for at, event in enumerate(script.events)]
    assert script.findings() == [found for one in judged for found in finder.add_judged(*one)]
