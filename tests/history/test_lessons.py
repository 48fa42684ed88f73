import json
import sys
import time

import pytest

from support.history import files_holding
from support.hooks import Hooked
from support.transcripts import APRIL, Claude, Codex

LESSON = "`wrap bun` fails here; run `bun` itself."
SECTION = (
    f"<!-- cockpit:lessons:begin -->\n## Lessons\n\n- {LESSON}\n<!-- cockpit:lessons:end -->\n"
)


@pytest.fixture
def shop(home, monkeypatch):
    (folder := home / "shop").mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def sessions(home, shop):
    def start(count=3, agent=Claude, cwd=shop, first=APRIL):
        return [agent(home, cwd=cwd, start=first + 9000 * n).prompt("Go") for n in range(count)]

    return start


@pytest.fixture
def listed(cockpit):
    return lambda *flags: json.loads(cockpit("lessons", "--json", *flags).stdout)


def slip(sessions):
    for one in sessions:
        one.bash("wrap bun test", "error: unrecognized subcommand 'bun'", failed=True)
        one.bash("bun test")
    return sessions


def test_a_slip_is_a_lesson_from_its_third_session_in_one_project(sessions, listed, cockpit):
    struck = slip(sessions(2))
    slip(sessions(1, cwd="/elsewhere", first=APRIL - 9000))
    assert "No lessons" in cockpit("lessons").stdout
    struck += slip(sessions(1, Codex, first=APRIL + 90_000))
    (lesson,) = listed()
    assert (lesson["text"], lesson["status"], len(lesson["calls"])) == (LESSON, "new", 3)
    assert lesson["sessions"] == [one.id for one in struck]
    assert f"cockpit show {struck[0].id} --at" in cockpit("lessons", "show", lesson["id"]).stdout


@pytest.mark.parametrize(
    ("failed", "error", "after", "text"),
    [
        ("jq . a", "sh: jq: command not found", [], "`jq` fails here with `jq: command not found`"),
        ("forge ls -z", "unknown flag: -z", ["forge ls"], "Run `forge` without `-z`"),
        ("make", "error: locale is unset", ["LANG=C make"], "Run `make` with `LANG=C`"),
        ("make", "error: schema is stale", ["make gen", "make"], "Run `make gen` before `make`"),
        ("curl h/a?b", "zsh: no matches found: h/a?b", ["curl 'h/a?b'"], "`curl` that holds `?`"),
        ("npm test", "error: no manifest", ["cd {shop} && npm test"], "the repository root"),
        ("ls *.x", "zsh: no matches found: *.x", [], None),
        ("pytest", "KeyError: 'vat_rate'", [], None),
        ("git push", "error: branch is behind", ["git pull", "git push"], None),
        ("git add d", "error: d is gitignored", ["git add -f d"], None),
        ("git commit", "sh: lint: command not found", ["git commit --no-verify"], None),
    ],
)
def test_what_is_a_lesson(sessions, listed, shop, failed, error, after, text):
    for one in sessions():
        one.bash(failed, error, failed=True)
        for command in after:
            one.bash(command.format(shop=shop))
    assert [text in lesson["text"] for lesson in listed()] == [True] * bool(text)


@pytest.mark.parametrize(
    ("mark", "encoding", "end"), [("", "utf-8", "\n"), ("\ufeff", "utf-16-le", "\r\n")]
)
def test_accepting_writes_one_section_and_undo_restores_the_file(
    sessions, listed, cockpit, shop, mark, encoding, end
):
    slip(sessions())
    file, before = shop / "CLAUDE.md", f"{mark}# Shop{end}".encode(encoding)
    file.write_bytes(before)
    lesson_id = listed()[0]["id"]
    assert f"+- {LESSON}" in cockpit("lessons", "accept", lesson_id, exit_code=1).stdout
    assert file.read_bytes() == before
    cockpit("lessons", "accept", lesson_id[:4], "--yes")
    assert file.read_bytes() == before + f"\n{SECTION}".replace("\n", end).encode(encoding)
    cockpit("lessons", "undo", lesson_id, "--yes")
    assert (file.read_bytes(), listed()[0]["status"]) == (before, "new")


def test_it_goes_to_the_files_that_the_agents_read(sessions, listed, cockpit, shop):
    slip([*sessions(2), *sessions(1, Codex, first=APRIL - 9000)])
    lesson_id = listed()[0]["id"]
    cockpit("lessons", "accept", lesson_id, "-y")
    assert {x.name: x.read_text() for x in shop.iterdir()} == dict.fromkeys(
        ("CLAUDE.md", "AGENTS.md"), SECTION
    )
    cockpit("lessons", "undo", lesson_id, "-y")
    assert list(shop.iterdir()) == []
    (shop / "CLAUDE.md").write_text("@AGENTS.md\n")
    cockpit("lessons", "accept", lesson_id, "-y")
    assert listed()[0]["files"] == [str(shop / "AGENTS.md")]


def test_an_edit_keeps_the_other_lines_of_the_section(sessions, listed, cockpit, shop):
    slip(sessions())
    theirs = SECTION.replace(LESSON, "A teammate's.")
    (file := shop / "CLAUDE.md").write_text(theirs)
    lesson_id = listed()[0]["id"]
    cockpit("lessons", "accept", lesson_id, "-y")
    cockpit("lessons", "edit", lesson_id, "-y", "Never wrap\nbun.")
    assert file.read_text() == theirs.replace("'s.", "'s.\n- Never wrap bun.")
    assert "one line" in cockpit("lessons", "edit", lesson_id, " ", exit_code=1).stderr
    cockpit("lessons", "dismiss", lesson_id, "-y")
    assert (file.read_text(), listed()[0]["status"]) == (theirs, "dismissed")


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_a_link_out_of_the_project_is_not_written(sessions, listed, cockpit, shop, home):
    slip(sessions())
    (shop / "CLAUDE.md").symlink_to(home / ".profile")
    refusal = cockpit("lessons", "accept", listed()[0]["id"], "-y", exit_code=1).stderr
    assert "outside the project" in refusal
    assert not (home / ".profile").exists()


@pytest.mark.parametrize(
    ("line", "is_offered"), [("Never use `wrap bun`.", False), ("Test with `wrap bun test`.", True)]
)
def test_what_the_file_covers_is_not_offered(sessions, listed, shop, line, is_offered):
    slip(sessions())
    (shop / "CLAUDE.md").write_text(line)
    assert bool(listed()) == is_offered


def test_the_hook_gives_a_private_lesson_in_its_project(sessions, listed, cockpit, shop):
    slip(sessions())
    cockpit("lessons", "accept", "--private", listed()[0]["id"])
    here, elsewhere = (Hooked(sessions(1, cwd=cwd)[0]) for cwd in (shop, "/elsewhere"))
    assert (here.start("resume").given, elsewhere.start().given) == ("", "")
    assert LESSON in here.start().given
    assert list(shop.iterdir()) == []


def test_the_review_names_a_slip_that_is_a_lesson(sessions, listed, cockpit):
    struck, clean = slip(sessions())[0], sessions(1, first=APRIL - 9000)[0]
    lesson_id = listed()[0]["id"]
    line = f"slipped as in 2 other sessions (lesson {lesson_id}): {LESSON}"
    assert [line in cockpit("review", x.id).stdout for x in (struck, clean)] == [True, False]
    cockpit("lessons", "dismiss", lesson_id)
    assert json.loads(cockpit("review", struck.id, "--json").stdout)["lessons"] == []


def test_failures_are_counted_before_and_since(sessions, listed, cockpit):
    slip(sessions(4)[1:])
    cockpit("lessons", "accept", "--private", listed()[0]["id"])
    slip(sessions(2, first=time.time() + 60)[:1])
    (lesson,) = listed()
    assert lesson["before"] == {"failures": 3, "sessions": 3}
    assert lesson["since"] == {"failures": 1, "sessions": 2}


def test_forgetting_and_excluding_take_a_lesson_away(sessions, listed, cockpit, configure, shop):
    slip(sessions())
    cockpit("lessons", "accept", "--private", listed()[0]["id"])
    configure('[history]\nexclude = ["shop"]')
    assert (listed("--all"), Hooked(sessions(1)[0]).start().given) == ([], "")
    workspace = configure("")
    assert listed()[0]["status"] == "private"
    cockpit("forget", "--project", shop, "--yes")
    assert (listed("--all"), files_holding(workspace, "wrap bun")) == ([], [])
