import pytest

from cockpit.analysis.signature import signatures
from cockpit.analysis.steps import step_lines
from cockpit.model import Call, Result
from support.events import Script

NO_YAML = "ModuleNotFoundError: No module named 'yaml'"

SAME_ERROR = [
    (
        'Traceback (most recent call last):\n  File "/a/db.py", line 9\n  raise KeyError(x)\n'
        "asyncpg.exceptions.DuplicatePreparedStatementError: "
        'prepared statement "__asyncpg_stmt_4f__" already exists',
        "E   sqlalchemy.exc.DBAPIError: (asyncpg.DuplicatePreparedStatementError) "
        'prepared statement "__asyncpg_stmt_12__" already exists\n1 failed in 2s',
    ),
    (f"Exit code 1\n{NO_YAML}", f"FAILED tests/test_a.py::test_b - {NO_YAML}"),
    (
        "E   ImportError: libvips.so.42: cannot open shared object file",
        "libvips.so.41: cannot open shared object file",
    ),
    (
        "2026-04-14T09:00:01Z ERROR: pool exhausted after 30s (pid 411)",
        "web-1  | [2026-11-02 17:44:10,123] ERROR: pool exhausted after 5s (pid 9)",
    ),
    (
        "fatal: detected dubious ownership in repository at '/srv/a'",
        "fatal: detected dubious ownership in repository at 'C:\\work\\b'",
    ),
    (
        "Error: listen EADDRINUSE: address already in use :::3000\n  at listen (node:net:1)",
        "\x1b[31mError: listen EADDRINUSE: address already in use 127.0.0.1:8080\x1b[0m",
    ),
    (
        "# shop\na/m.go:4:2: missing go.sum entry for module providing package golang.org/x/text",
        "b.go:19:8: missing go.sum entry for module providing package golang.org/x/text\nFAIL",
    ),
    (
        "warning: unused import\nerror: linker `cc` not found\n  |\nerror: could not compile `a`",
        "error: linker `cc` not found",
    ),
    (
        "FAILURE: Build failed with an exception.\n* What went wrong:\n"
        "Execution failed for task ':a:compileJava'.\n"
        "> invalid source release: 21\nBUILD FAILED in 2s",
        "> invalid source release: 17",
    ),
    ("bash: line 1: jq: command not found", "/bin/sh: jq: command not found"),
    ("오류: 결제 키가 만료되었습니다 (코드 401)", "오류: 결제 키가 만료되었습니다 (코드 403)"),
    ("bash: jq: command not found", "zsh: command not found: jq"),
    ("fatal: unsafe repository '/srv/a'", "fatal: unsafe repository '/mnt/c/My Projects/b'"),
    ("RuntimeError: CUDA tried to get 20.00 MiB", "RuntimeError: CUDA tried to get 1.5 GiB"),
    (
        "a.sql:9: ERROR:  no crypt()",
        "2026-05-01 10:00:00 UTC [8] ERROR:  no crypt() at character 4",
    ),
    ("Error response from daemon: name in use", "docker: Error response from daemon: name in use"),
    (
        "a.c:1:10: fatal error: openssl/ssl.h: No such file or directory",
        "net/b.c:4:10: fatal error: 'openssl/ssl.h' file not found",
    ),
]


@pytest.mark.parametrize(("one", "other"), SAME_ERROR)
def test_a_signature_ignores_paths_numbers_times_and_wrappers(one, other):
    assert signatures(one)[0] == signatures(other)[0]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (NO_YAML, "ModuleNotFoundError: No module named 'numpy'"),
        ("Error: Cannot find module 'lodash/fp'", "Error: Cannot find module '@nestjs/core'"),
        ("Error: Cannot find module 'chart.js'", "Error: Cannot find module 'three.js'"),
        ("KeyError: 'vat_rate'", "NameError: vat_rate"),
        ("bash: jq: command not found", "bash: yq: command not found"),
        ("ImportError: No module named 'boto3'", "ImportError: No module named 'b2sdk'"),
        ('ERROR:  relation "orders" does not exist', 'ERROR:  relation "users" does not exist'),
        ("fatal error: png.h: No such file", "fatal error: curl/curl.h: No such file"),
        (
            "> Could not resolve all files for config ':a'.\n > Could not find acme:money:1.",
            "> Could not resolve all files for config ':a'.\n > Could not find acme:dates:1.",
        ),
    ],
)
def test_different_causes_have_different_signatures(one, other):
    assert signatures(one)[0] != signatures(other)[0]


@pytest.mark.parametrize(
    "error",
    [
        "",
        "exit 1",
        "Exit code 1",
        "exit status 2",
        "AssertionError",
        "AssertionError: 5040 != 9900",
        "AssertionError: False is not true",
        "E       assert response.status_code == 200",
        "FAILED tests/test_cart.py::test_total - assert 41 == 42\n1 failed, 87 passed",
        "ERROR could not reach the metrics agent\nTraceback:\nAssertionError",
        "● rounds up\n  expect(received).toBe(expected)\n  Expected: 10\nTests: 1 failed",
        "--- FAIL: TestTotal (0.00s)\n    cart_test.go:9: Total() = 3, want 4\nFAIL",
        "thread 'a' panicked at src/lib.rs:9:5:\nassertion `left == right` failed\n  left: 1",
        "make: *** [Makefile:8: all] Error 2",
        "npm ERR! code ELIFECYCLE\nnpm ERR! errno 1",
        "error Command failed with exit code 1.",
        "Command timed out after 2m 0.0s",
        "Segmentation fault (core dumped)",
        "SyntaxError: invalid syntax",
        "KeyError: 0",
        "ValueError",
        "NotImplementedError",
        "java.lang.NullPointerException",
        "IndexError: list index out of range",
        "TypeError: Cannot read properties of undefined (reading 'map')",
        "panic: runtime error: invalid memory address or nil pointer dereference",
        "error[E0308]: mismatched types",
        "a.ts(4,7): error TS2322: Type 'string' is not assignable to type 'number'.",
        "Error: Cannot find module './cart'",
        "bash: ./seed.sh: Permission denied",
        "ls: cannot access 'docs/api': No such file or directory",
        "FileNotFoundError: [Errno 2] No such file or directory: '/a/b.csv'",
        'ERROR: failed to solve: process "/bin/sh -c yarn build" did not complete successfully',
        "npm error command failed\nWaiting for the debugger to disconnect",
        "compiling shop\nlinking shop",
        "테스트 실패",
        "IndentationError: unexpected indent",
        "AxiosError: Request failed with status code 500",
        'ERROR:  syntax error at or near ")"',
        "[ERROR] Failed to execute goal surefire:test on project shop: There are test failures.",
        "Pre-commit validation failed:\\n\\n[TYPES]\\nChecking",
    ],
)
def test_a_generic_error_matches_nothing(error):
    assert signatures(error) == []


def test_a_fix_is_what_came_between_the_last_failure_and_the_pass():
    script = Script().fail("pytest", NO_YAML).run("pip install yml").fail("pytest", NO_YAML)
    script.run("cat setup.cfg").fail("pip install yaml").run("ruff check .")
    script.edit("/shop/requirements.txt", "flask", "flask\npyyaml").run("pip install -r req.txt")
    (fix,) = script.run("git commit -am Deps").run("pytest -q | tail", "3 passed").fixes()
    assert (fix.signature, fix.position, fix.time) == (signatures(NO_YAML)[0], 5, script.time)
    assert (fix.error, fix.command) == (NO_YAML, "pytest")
    assert step_lines(fix.steps) == [
        "edited /shop/requirements.txt",
        " flask",
        "+pyyaml",
        "$ pip install -r req.txt",
    ]


def test_a_failure_behind_a_pipe_is_recorded_and_so_is_an_error_that_gave_way_to_another():
    script = Script().run("pytest 2>&1 | tail", NO_YAML).run("pip install pyyaml")
    script.fail("pytest", "KeyError: 'vat_rate'").edit("/shop/rates.yml").run("pytest")
    assert [(fix.error, len(fix.steps)) for fix in script.fixes()] == [
        (NO_YAML, 1),
        ("KeyError: 'vat_rate'", 1),
    ]


def test_a_new_variable_on_the_command_is_a_fix():
    script = Script().fail("npm run build", "code: 'ERR_OSSL_EVP_UNSUPPORTED'")
    command = "NODE_OPTIONS=--openssl-legacy-provider npm run build"
    assert [step.subject for step in script.run(command).fixes()[0].steps] == [command]


def test_an_error_is_not_given_the_option_that_was_for_the_next_one():
    script = Script().fail("./push", "fatal: TLS handshake reset")
    script.fail("./push --http1", "error: remote branch is ahead").run("./push --http1 --force")
    fixes = {fix.error: fix.steps[-1].subject for fix in script.fixes()}
    assert fixes == {
        "fatal: TLS handshake reset": "./push --http1",
        "error: remote branch is ahead": "./push --http1 --force",
    }


def test_text_piped_into_a_file_is_part_of_the_fix():
    line = "echo vm.max_map_count=262144 | sudo tee -a /etc/sysctl.conf"
    script = Script().fail("./search", "ERROR: max virtual memory areas is too low").run(line)
    assert [step.subject for step in script.run("./search").fixes()[0].steps] == [line]


def test_nothing_is_recorded_where_the_fix_would_be_a_guess():
    def failed():
        return Script().fail("pytest", NO_YAML)

    long_way = failed()
    for number in range(25):
        long_way.edit(f"/shop/{number}.py")
    listing = (
        "FAIL\tshop/ui [setup failed]\nui.go:4:1: pattern dist: no matching files\nok  shop/db"
    )
    scripts = [
        failed().run("pytest -q"),
        failed().edit("/a.py"),
        failed().edit("/a.py").run("pytest tests/test_other.py"),
        failed().edit("/a.py", outcome="rejected").run("pytest"),
        failed().run("git stash").run("pytest").run("git stash pop"),
        failed()
        .edit("/a.py")
        .add(Call("b", "Bash", "shell", "pytest"), Result("b", background="1")),
        failed().edit("/a.py").run("pytest &"),
        long_way.run("pytest"),
        Script().fail("pytest", "AssertionError").edit("/a.py").run("pytest"),
        Script().fail("go test ./...", listing).edit("/a.go").run("go test ./db"),
    ]
    assert [script.fixes() for script in scripts] == [[]] * len(scripts)


def test_a_small_change_in_a_long_edit_survives():
    lines = [f"line {number}" for number in range(500)]
    changed = "\n".join(lines).replace("line 400", "import yaml")
    script = Script().fail("pytest", NO_YAML).edit("/a.py", "\n".join(lines), changed)
    (step,) = script.run("pytest").fixes()[0].steps
    assert step.diff == [
        " line 398",
        " line 399",
        "-line 400",
        "+import yaml",
        " line 401",
        " line 402",
    ]
