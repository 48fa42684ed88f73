import pytest

from cockpit.model import Call, Result, TurnEnd
from support.events import Script

NO_YAML = 'Traceback (most recent call last):\n  File "a.py", line 1\n'
NO_YAML += "ModuleNotFoundError: No module named 'yaml'"

HIDDEN_FAILURES = {
    "pytest -q 2>&1 | tail -5": "FAILED tests/test_a.py::test_b - assert 1 == 2\n1 failed in 0.1s",
    "python job.py 2>&1 | head": NO_YAML,
    "go test ./... | tail": "--- FAIL: TestCart (0.00s)\nFAIL\nok  \tshop/db\t0.1s",
    "go build ./... 2>&1 | head": "# shop\n./main.go:9:2: undefined: cart.Total",
    "cargo build 2>&1 | tail -30": "error[E0382]: borrow of moved value: `cart`",
    "cargo test 2>&1 | tail -3": "test result: FAILED. 3 passed; 1 failed; 0 ignored",
    "npm test 2>&1 | tail": "Tests:       2 failed, 9 passed, 11 total",
    "npx mocha | tail": "  9 passing\n  1 failing",
    "npx tsc --noEmit | head -20": "src/a.ts(3,1): error TS2304: Cannot find name 'sku'.",
    "npx eslint . | tail -4": "  3:1  error  'x' is unused  no-unused-vars\n✖ 1 problem (1 error)",
    "make 2>&1 | tail -3": "make: *** [Makefile:8: all] Error 1",
    "docker build . 2>&1 | tail": "ERROR: failed to solve: failed to compute cache key",
    "./gradlew test | tail": "BUILD FAILED in 4s",
    "mvn -q test | tail": "[ERROR] Tests run: 4, Failures: 1, Errors: 0",
    "mvn -q compile | tail": "[ERROR] /shop/Cart.java:[9,5] cannot find symbol",
    "dotnet build | tail": "Cart.cs(4,9): error CS0103: The name 'sku' does not exist",
    "bundle exec rspec | tail -3": "12 examples, 1 failure",
    "ruff check . | head": "shop/a.py:1:8: F401 `os` imported but unused",
    "terraform plan 2>&1 | tail": "╷\n│ Error: Unsupported argument\n╵",
    "alembic upgrade head 2>&1 | tail -2": "psycopg2.errors.DuplicateTable: relation exists",
    "pytest || true": "== 1 failed, 3 passed in 0.2s ==",
    './deploy.sh; echo "exit: $?"': "exit: 2",
    "pytest > out.log 2>&1; tail -3 out.log": "== 2 errors in 0.2s ==",
    "pytest 2>&1 | grep -E 'FAILED|passed'": "FAILED tests/test_a.py::test_b",
    "mvn package | tail -2": "[INFO] BUILD FAILURE\n[INFO] Total time: 3 s",
    "psql -f up.sql": 'BEGIN\npsql:up.sql:9: ERROR:  type "money2" does not exist\nROLLBACK',
    "mysql < up.sql 2>&1 | tail": "ERROR 1064 (42000) at line 3: You have an error in your SQL",
    "curl -si localhost/cart": "HTTP/1.1 502 Bad Gateway\nServer: nginx",
    "ansible-playbook site.yml | tail": "web : ok=3 changed=0 failed=1",
    "uv sync 2>&1 | tail": "  × No solution found when resolving dependencies:",
    "pre-commit run -a | tail": "ruff...............Failed\n- hook id: ruff",
    "go run . 2>&1 | tail": "dial tcp: connect: connection refused\nexit status 1",
    "ruby app.rb 2>&1 | tail": "app.rb:3:in `<main>': undefined method `sku' (NoMethodError)",
    "docker compose up -d 2>&1 | tail": "dependency failed to start: container db is unhealthy",
    "bundle install | tail": "Could not find gem 'rails (= 9)' in locally installed gems.",
    "./deploy.sh 2>&1 | tail": "./deploy.sh: line 4: REGION: unbound variable",
    "javac Cart.java 2>&1 | head": "Cart.java:3: 오류: 호환되지 않는 유형",
    "mkdir /x; ls": "mkdir: /x: Operation not permitted",
    "git rebase main | tail": "Rebasing (1/3)\rerror: could not apply 1a2b\nhint: see",
    "status=1 make; ls": "zsh:1: read-only variable: status",
    "node seed.js | tail": "데이터베이스에 연결할 수 없습니다",
}


@pytest.mark.parametrize("command", HIDDEN_FAILURES)
def test_a_pipe_does_not_hide_a_failure(command):
    script = Script()
    for attempt in range(3):
        script.edit(f"/shop/{attempt}.txt").run(command, HIDDEN_FAILURES[command])
    episode = script.only("failure_loop")
    assert (episode.count, episode.open) == (3, True)


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("pytest -q | tail", "ValueError: logged on purpose\n12 passed, 1 xfailed in 0.2s"),
        ("cargo test 2>&1 | tail", "test result: ok. 4 passed; 0 failed; 0 ignored"),
        ("mvn test | tail", "Tests run: 4, Failures: 0, Errors: 0\nBUILD SUCCESS"),
        ("npx eslint . | tail", "✖ 2 problems (0 errors, 2 warnings)"),
        ("go test -v ./... | tail", "--- PASS: TestErrorPage (0.00s)\nok  \tshop\t0.1s"),
        ("python import.py | tail -1", "imported 410 rows, skipped 3 with errors"),
        ("docker compose logs api | tail", NO_YAML),
        ("kubectl logs -n shop api-0 | grep Error", NO_YAML),
        ("gh run view 12 --log-failed | tail", "1 failed, 3 passed"),
        ("ssh web1 'tail -50 /var/log/app.log' | grep -A3 Trace", NO_YAML),
        ("docker exec -it api cat /var/log/app.log | head", NO_YAML),
        ("git log -p | head", "error: something that a commit mentions"),
        ("python explain.py", NO_YAML),
        ("python score.py | tail", "error rate: 0.09\nmean error: 0.31"),
        ("python report.py | tail", "paid    12\nfailed   3"),
        ("./cli | tail", "Usage: cli\n  --strict  stop if a row cannot be read"),
        ("git commit -am x | tail", "[main 1a2b3c] Say why we cannot pay\n 1 file changed"),
        ("cmake -B out | tail", "-- Test HAVE_X - Failed\n-- Configuring done\n-- Written to out"),
        ("psql -c 'select log from jobs'", " Error: card declined\n(1 row)"),
        ("curl -si localhost/cart/x", 'HTTP/1.1 400 Bad Request\n\n{"error": "cannot parse id"}'),
        ("./sync | tail", "retry 1: could not reach host\nsynced 40 rows"),
        ("./audit | tail", "12 users cannot log in with a password"),
        ("./migrate | tail", "적용 3건, 오류: 0"),
        ("./배포.sh | tail", "배포 완료 (실패 0건)"),
    ],
)
def test_errors_that_are_only_read_or_logged_are_no_failure(command, output):
    script = Script()
    for attempt in range(4):
        script.edit(f"/shop/{attempt}.txt").run(command, output)
    assert script.kinds() == set()


def test_the_loop_opens_at_the_third_failure_and_closes_at_the_pass():
    script = Script().fail("pytest", NO_YAML).run("pip install yml").fail("pytest", NO_YAML)
    assert script.kinds() == set()
    script.edit("/shop/a.py").fail("pytest -x", NO_YAML)
    assert script.only("failure_loop").status == "open"
    script.run("pip install pyyaml").run("git status").run("python -m pytest -q", "3 passed")
    episode = script.only("failure_loop")
    assert (episode.status, episode.fix_text) == ("resolved", "$ pip install pyyaml")
    assert episode.subject == "ModuleNotFoundError: No module named 'yaml'"
    assert [step.label for step in episode.attempts] == ["$ pip install yml", "edited /shop/a.py"]


def test_one_error_is_one_loop_whatever_the_command():
    script = Script()
    for command in ("pytest", "python job.py", "make serve"):
        script.fail(command, NO_YAML).look_around(1)
    assert script.only("failure_loop").count == 3


@pytest.mark.parametrize(
    ("failed", "passed", "resolved"),
    [
        ("pytest tests/test_a.py::test_b", "uv run pytest", True),
        ("pytest tests/test_a.py", "pytest tests/", True),
        ("pytest", "pytest tests/test_a.py", True),
        ("pytest", "pytest tests/test_other.py", False),
        ("pytest tests/test_a.py", "pytest tests/test_other.py", False),
        ("pytest", "pytest --version", False),
        ("pytest", "git stash && pytest; git stash pop", False),
        ("go test ./cart -run TestB", "go test ./...", True),
        ("go test ./...", "go test ./db", False),
        ("go test ./...", "go vet ./...", False),
        ("npm test", "cd /shop && npm run test 2>&1 | tail", True),
        ("cd web && npm test", "cd api && npm test", False),
        ("npm run build", "npm run lint", False),
        ("npm run build", "npm run build && npm test", True),
        ("docker compose up -d db", "docker compose ps", False),
        ("git commit -m 'One'", "git add -A && git commit -m 'Two'", True),
        ("tsc", "tsc | grep 'error TS'", True),
        ("tsc", "tsc | grep cart.ts | head", False),
        ("python a.py", "python b.py", False),
    ],
)
def test_only_a_pass_of_what_failed_closes_the_loop(failed, passed, resolved):
    script = Script().fail(failed, "FAILED tests/test_a.py::test_b - assert 0", times=3)
    assert script.edit("/shop/a.py").run(passed).only("failure_loop").resolved == resolved


def test_a_count_of_errors_is_a_pass_only_at_zero():
    script = Script().fail("tsc", "error TS2304: no sku", times=3)
    assert script.run("tsc | grep error | wc -l", "  12").only("failure_loop").open
    assert script.fail("tsc | grep -c error", "Exit code 1\n0").only("failure_loop").resolved


def test_a_command_run_in_a_new_way_is_its_own_fix():
    script = Script().fail("npm install", "npm error ERESOLVE unable to resolve", times=3)
    episode = script.run("npm install --legacy-peer-deps").only("failure_loop")
    assert episode.fix_text == "$ npm install --legacy-peer-deps"


def test_three_different_calls_that_fail_in_a_row_are_one_episode():
    script = Script().fail("yarn build", "bash: yarn: command not found")
    script.fail("npm run build", 'npm error Missing script: "build"')
    script.fail("make dist", "make: *** No rule to make target 'dist'.  Stop.")
    assert script.only("failure_loop").count == 3
    script.fail("just dist", "bash: just: command not found")
    assert script.only("failure_loop").count == 4
    assert script.edit("/shop/package.json").run("npm run build").only("failure_loop").resolved


def test_a_streak_that_was_left_is_still_resolved_by_its_own_command():
    script = Script().fail("npm run check", "a").fail("npx tsc", "b").fail("node a.js", "c")
    assert script.look_around(11).run("pytest").only("failure_loop").status == "unresolved"
    assert script.detector().errors == []
    assert script.edit("/shop/a.ts").run("npm run check").only("failure_loop").resolved


def test_edits_that_keep_missing_are_a_loop_until_one_lands():
    script = Script()
    for _ in range(3):
        script.edit("/shop/a.py", outcome="invalid", output="String to replace not found in file.")
        script.read("/shop/a.py")
    assert script.kinds() == {"failure_loop"}
    assert script.edit("/shop/a.py").only("failure_loop").resolved


def test_red_then_green_is_healthy_however_often():
    script = Script()
    for feature in range(5):
        script.edit("/shop/test_a.py", "", f"test {feature}").fail("pytest", "1 failed")
        script.edit("/shop/a.py", f"old {feature}", f"new {feature}").run("pytest", "ok")
    assert script.kinds() == set()


def test_commands_that_answer_with_their_exit_code_do_not_fail():
    script = Script()
    for command in ("grep -r TODO src", "git diff --quiet", "which bun", "test -f .env", "rg x"):
        script.fail(command, "Exit code 1", times=3)
    script.fail("diff a.txt b.txt", "1c1\n< error: one\n---\n> two", times=3)
    script.fail("npx tsc | grep cart.ts", "Exit code 1", times=3)
    assert script.kinds() == set()


def test_waiting_for_a_service_is_polling():
    refused = "curl: (7) Failed to connect to localhost port 80"
    script = Script().fail("sleep 2 && curl -f localhost/up", refused, times=4)
    script.run("curl -f localhost/up").fail("gh pr checks 4", "build\tpending\t0", times=4)
    for _ in range(4):
        script.fail("nc -z db 5432").run("sleep 3")
    script.fail("curl -sf localhost/health", "Exit code 7", times=4).look_around(1)
    script.fail("psql -c 'select 1'", "FATAL: the database system is starting up", times=4)
    assert script.kinds() == set()


def test_a_real_error_is_not_mistaken_for_polling():
    for command, output in (("curl -f localhost/health", "HTTP 500"), ("./job", "error running")):
        assert "failure_loop" in Script().fail(command, output, times=3).kinds()


def test_failures_that_are_part_of_a_method_are_healthy():
    script = Script()
    for tool in ("pnpm --version", "yarn -v", "bun --version"):
        script.fail(tool, f"bash: {tool.split()[0]}: command not found")
    for step in range(4):
        script.fail("git rebase --continue", f"CONFLICT (content): {step}.py").edit(f"/{step}.py")
    for step in range(4):
        script.run("git bisect bad", f"{step} left").fail("pytest", "1 failed")
    assert script.kinds() == set()


def test_a_service_that_stays_down_through_changes_is_a_loop():
    script = Script()
    for attempt in range(3):
        script.edit(f"/shop/{attempt}.yml").fail("sleep 2; curl -f localhost", "curl: (7) Failed")
    assert script.kinds() == {"failure_loop"}


def test_failures_far_apart_are_not_one_problem_and_a_loop_lapses():
    script = Script().fail("make", NO_YAML, times=2).look_around(51).fail("make", NO_YAML)
    assert script.kinds() == set()
    script.fail("make", NO_YAML, times=2).look_around(51)
    assert script.only("failure_loop").status == "unresolved"


def test_a_subagents_failures_are_its_own():
    script = Script().fail("make", NO_YAML)
    for call in "abcd":
        script.add(Call(call, "Bash", "shell", "make", subagent="x"))
        script.add(Result(call, "failed", NO_YAML, subagent="x"))
    episode, detector = script.only("failure_loop"), script.detector()
    assert (episode.subagent, episode.count, episode.stuck) == ("x", 4, True)
    assert (detector.stuck, len(detector.errors)) == (None, 1)
    assert not script.add(TurnEnd(subagent="x")).only("failure_loop").open


def test_an_agent_that_records_no_outcome_is_judged_by_its_output():
    script = Script()
    for attempt in range(3):
        script.edit(f"/shop/{attempt}", outcome="unknown").run("python a.py", NO_YAML, "unknown")
    assert script.run("python a.py", "hello", "unknown").only("failure_loop").resolved
