"""edit_churn, rerun, search_loop and path_confusion."""

import pytest

from support.events import Script


def test_a_file_reworked_between_failures_is_churn_until_the_pass():
    script = Script()
    for attempt in range(3):
        script.edit("/shop/tax.go", f"v{attempt}", f"v{attempt + 1}").fail("go test", "FAIL")
    assert "edit_churn" not in script.kinds()
    episode = script.edit("/shop/tax.go", "v3", "v4").run("go test", "ok").only("edit_churn")
    assert (episode.subject, episode.count, episode.resolved) == ("tax.go", 4, True)
    assert episode.fix_text == "edited /shop/tax.go\n-v3\n+v4"
    assert len(episode.attempts) == 3


def test_shell_edits_count_with_those_of_the_edit_tool():
    script = Script().run("sed -i 's/a/b/' src/tax.py").fail("pytest")
    script.fail("cat > src/tax.py <<'EOF'\nrate = 1 | 2\nEOF\npytest -q")
    script.run("python - <<EOF\np = 'src/tax.py'\nopen(p, 'w').write('x')\nEOF").fail("pytest")
    assert script.edit("/shop/src/tax.py").only("edit_churn").count == 4


@pytest.mark.parametrize(
    "commands",
    [
        ["sed -i 's/on/off/' a.conf", "sed -i.bak -e 's/off/on/' a.conf"] * 2,
        ["perl -pi -e 's/1/2/' a.conf", "git checkout -- a.conf"] * 2,
        ["echo on > a.conf", "echo off > a.conf"] * 2,
    ],
)
def test_edits_that_are_undone_are_churn_with_no_failure(commands):
    script = Script()
    for command in commands:
        script.run(command)
    assert script.kinds() == {"edit_churn"}


def test_going_back_and_forth_between_two_failures_is_churn():
    script = Script()
    for _ in range(2):
        script.edit("/a.py", "up", "down").run("pytest a").fail("pytest b", "b broke")
        script.edit("/a.py", "down", "up").run("pytest b").fail("pytest a", "a broke")
    assert "edit_churn" in script.kinds()


def test_building_a_file_up_and_then_mending_it_twice_is_healthy():
    script = Script()
    for part in range(6):
        script.edit("/a.rs", "// end", f"fn part{part}() {{}}\n// end")
    script.fail("cargo build").edit("/a.rs", "x", "y").fail("cargo build").edit("/a.rs", "p", "q")
    assert script.run("cargo build").kinds() == set()


def test_moving_code_and_writing_logs_are_not_churn():
    script = Script()
    for block in ("one()", "two()", "three()"):
        script.edit("/a.py", block, "").edit("/a.py", "end", f"{block}\nend")
        script.run(f"echo {block[:3]} > /tmp/note.txt").run(f"make {block[:3]} > build.log")
    assert script.kinds() == set()


def test_reruns_differ_only_in_their_timing_and_end_when_the_output_changes():
    script = Script()
    for seconds in (1.2, 1.31, 0.9):
        script.run("node report.js | tail -3", f"rows: 0\nDone in {seconds}s").look_around(1)
    assert script.only("rerun").open
    script.edit("/shop/query.sql").run("node report.js", "rows: 12")
    assert script.only("rerun").fix_text.startswith("edited /shop/query.sql")


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("curl -s localhost:8000/cart/7", '{"total": 0}'),
        ("psql -c 'select status, total from orders'", "paid 0"),
        ("cargo run -- total", "Running `target/debug/shop`\ntotal: 0"),
        ("grep -rn coupon src", "src/a.ts:3:coupon()"),
        ("cat config/app.yaml", "port: 80"),
    ],
)
def test_asking_the_same_thing_for_the_same_answer_is_a_rerun(command, output):
    script = Script("Order 3 shows up 3 times. 3번 주문이야")
    for _ in range(3):
        script.run(command, output)
    assert script.kinds() == {"rerun"}


def test_one_routine_on_different_things_is_healthy():
    script = Script()
    for part in range(5):
        script.run(f"cd pkg{part}").run("npm test", "ok").run(f"echo K={part % 2} >> .env")
    for part in range(5):
        script.run(f"git add pkg{part} && git commit -m 'Part {part}'", "1 file changed")
    assert script.kinds() == set()


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("git status", "clean"),
        ("git -C shop diff --stat", ""),
        ("kubectl get pods -n shop", "api 0/1 Init"),
        ("docker compose ps", "db starting"),
        ("tail -1 build.log", "step 4"),
        ("cat build.log", "step 4"),
        ("grep -rn coupon src | head", ""),
        ("curl -s localhost/jobs/7", '{"state": "pending"}'),
        ("aws cloudformation describe-stacks", "CREATE_IN_PROGRESS"),
        ("sleep 20; ./is-done.sh", "no"),
    ],
)
def test_looking_and_polling_are_not_reruns(command, output):
    script = Script()
    for _ in range(5):
        script.run(command, output)
    assert script.kinds() == set()


@pytest.mark.parametrize(
    "change", ["npm install pkg{}", "git cherry-pick abc{}", "./codemod.sh {}", "sed -i {}d a.js"]
)
def test_the_same_check_after_each_change_is_not_a_rerun(change):
    script = Script()
    for step in range(5):
        script.run(change.format(step)).run("npm test", "31 passed")
    assert script.kinds() == set()


@pytest.mark.parametrize("request_", ["Run it 5 times, it may be flaky", "테스트를 세 번 돌려줘"])
def test_repeats_that_the_person_asked_for_are_not_reruns(request_):
    script = Script(request_)
    for _ in range(5):
        script.run("pytest", "4 passed")
    assert script.kinds() == set()


@pytest.mark.parametrize(
    "queries",
    [
        (
            "gradle duplicate class kotlin stdlib",
            "Duplicate class kotlin.collections found in modules kotlin-stdlib-jdk8",
            "android gradle fix duplicated classes kotlin bom",
        ),
        (
            "cors preflight 403 spring security",
            "spring boot OPTIONS request forbidden cors",
            "spring security allow preflight OPTIONS",
        ),
        (
            "카카오 로그인 리다이렉트 오류",
            "카카오 로그인에서 리다이렉트가 안됨",
            "KOE006 카카오 로그인 해결",
        ),
        (
            "postgres vacuum stuck",
            "postgresql autovacuum vacuum never finishes",
            "postgres vacuum blocked",
        ),
        ("prisma P1001 cannot reach host", "P1001 supabase pooler", "supabase prisma timeout ipv6"),
        ("orm MissingGreenlet", "MissingGreenlet lazy load", "orm lazy relationship asyncio"),
    ],
)
def test_one_question_in_other_words_is_a_search_loop(queries):
    assert Script().search(*queries[:2]).kinds() == set()
    assert Script().search(*queries).only("search_loop").count == 3


@pytest.mark.parametrize(
    "queries",
    [
        ("github actions cache pnpm", "github actions matrix", "github actions concurrency group"),
        ("python 3.13 release date", "python walrus operator docs", "python latest uuid7 docs"),
        ("react latest version 2026", "vue latest version 2026", "svelte latest version 2026"),
        ("react native camera", "react native push notifications", "react native maps"),
        ("install docker on ubuntu", "install nginx on ubuntu", "install certbot on ubuntu"),
        ("서울 날씨 API 사용법", "환율 API 사용법", "우편번호 검색 API 사용법"),
    ],
)
def test_searches_that_share_only_a_product_or_filler_are_not_a_loop(queries):
    assert Script().search(*queries).kinds() == set()


def test_a_search_loop_ends_when_what_it_led_to_passes():
    script = Script().search(*["vite proxy websocket"] * 3).run("npm test")
    assert script.only("search_loop").open
    assert script.edit("/vite.config.ts").run("npm test").only("search_loop").resolved


@pytest.mark.parametrize(
    ("command", "output", "outcome"),
    [
        ("cat src/cart.ts", "cat: src/cart.ts: No such file or directory", "failed"),
        ("ls lib/cart | head", "ls: cannot access 'lib/cart': No such file or directory", "ok"),
        ("cd web && npm test", "(eval):cd:1: no such file or directory: web", "failed"),
        ("python run.py", "python: can't open file '/shop/run.py': No such file", "failed"),
        ("pytest test/test_a.py", "ERROR: file or directory not found: test/test_a.py", "failed"),
        ("./bin/seed", "bash: ./bin/seed: No such file or directory", "failed"),
        ("rg sku pkg", "rg: pkg: No such file or directory (os error 2)", "failed"),
        ("sed -n 1,9p a.go", "sed: can't read a.go: No such file or directory", "failed"),
        ("node tools/x.js", "Error: Cannot find module '/shop/tools/x.js'", "failed"),
    ],
)
def test_two_guessed_paths_close_together_are_confusion(command, output, outcome):
    script = Script().miss("/shop/a/b.ts").look_around(2).run(command, output, outcome)
    assert script.only("path_confusion").count == 2


def test_confusion_ends_at_the_real_path():
    script = Script().miss("/shop/utils/date.ts").miss("/shop/lib/date.ts").read("/shop/README.md")
    assert script.only("path_confusion").open
    episode = script.read("/shop/helpers/dates.ts").only("path_confusion")
    assert episode.fix_text == "found /shop/helpers/dates.ts"


def test_missing_paths_that_are_no_wrong_guess():
    gone = "ls: cannot access 'dist': No such file or directory"
    scripts = [
        Script().miss("/a.md").look_around(8).miss("/b.md"),
        Script().miss("/a.md").edit("/a.md", "").miss("/b.md").edit("/b.md", ""),
        Script().miss("/a.md").miss("/b.md").edit("/a.md", "").edit("/b.md", ""),
        Script().run("rm -r dist").fail("ls dist", gone).miss("/b.md"),
        Script().fail("sleep 9; ls dist", gone, times=3),
        Script().run("ls dist || echo none", gone).miss("/b.md"),
        Script().fail("pytest", "FileNotFoundError: No such file or directory: 'a.csv'", times=2),
    ]
    assert [script.kinds() for script in scripts] == [set()] * len(scripts)
