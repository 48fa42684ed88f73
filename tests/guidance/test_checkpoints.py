import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cockpit.analysis.activity import FileChange
from cockpit.analysis.progress import Progress
from cockpit.analysis.session import Analysis
from cockpit.guidance.checkpoint import compact_prompt, render_checkpoint
from cockpit.guidance.checkpoint_file import forget_checkpoints
from cockpit.terminal.launch import Launch
from support.events import Script
from support.notes import FAKE_KEY
from support.transcripts import APRIL, Claude

IN_PROJECT = '[hygiene]\ncheckpoint_path = "memory/checkpoints/{task_id}.md"'
BODY = """\
## Goal
- Move billing to the new queue, with [redacted]

## Branch
- `feat/queue`

## Latest requests
- Leave the database alone

## Open todos
- [ ] Update the docs

## Open problems
- failed 4x KeyError: 'sku'

## Failed or rejected
- `pytest` (failed 4x): KeyError: 'sku'
- `dropdb shop` (rejected by the user)

## Files changed
- `billing.py`

## Commands that worked
- `make build`"""


@pytest.fixture
def session(home):
    session = Claude(home, cwd=home, gitBranch="feat/queue")
    session.prompt(f"Move billing to the new queue, with {FAKE_KEY}")
    todos = [{"content": "Port it", "status": "completed"}, {"content": "Update the docs"}]
    session.call("TodoWrite", {"todos": todos}).edit(str(home / "billing.py"), "a", "b")
    session.bash("ls").bash("make build", "no", failed=True).bash("make build")
    session.reject("dropdb shop").prompt("Leave the database alone")
    for _ in range(4):
        session.bash("pytest", "KeyError: 'sku'", failed=True)
    return session


@pytest.fixture
def launches(monkeypatch):
    started = []
    monkeypatch.setattr(Launch, "in_place", lambda launch: started.append(launch))
    return started


def test_a_checkpoint_holds_where_the_latest_session_here_stands(session, home, cockpit, workspace):
    Claude(home, cwd=home, start=APRIL - 999).prompt("an earlier session")
    Claude(home, cwd="/work/other", start=APRIL + 999).prompt("another project")
    saved = json.loads(cockpit("checkpoint", "--json").stdout)
    assert saved["session"] == session.id
    assert saved["text"].endswith(f"\n\n{BODY}")
    assert Path(saved["path"]).parent == workspace.paths.checkpoints
    assert BODY in Path(saved["path"]).read_text("utf-8")
    assert saved["compact"].startswith("/compact Keep the goal")


def test_an_agent_that_runs_it_gets_its_own_session(session, home, cockpit, monkeypatch):
    Claude(home, cwd=home, start=APRIL + 999).prompt("a later session")
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", session.id)
    assert BODY in cockpit("checkpoint", "--print").stdout


def test_a_session_whose_transcript_is_gone_still_has_one(session, cockpit):
    cockpit("index")
    session.path.unlink()
    assert BODY in cockpit("checkpoint", session.id[:8], "--print").stdout


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_a_persons_additions_survive_wherever_they_are(
    session, home, cockpit, configure, encoding, newline
):
    configure(IN_PROJECT)
    path = home / "memory/checkpoints/SHOP-12.md"
    assert cockpit("checkpoint", "--task", "SHOP-12").stdout.strip() == str(path)
    inside = path.read_text("utf-8").replace("## Open todos\n", "## Open todos\n- 내 메모\n")
    path.write_text(f"Above.\n\n{inside}\nBelow.\n", encoding, newline=newline)
    session.bash("pytest", "1 passed")
    for _ in range(2):
        cockpit("checkpoint", "--task", "SHOP-12")
    after = path.read_bytes().decode(encoding)
    assert after.startswith(f"Above.{newline}")
    assert after.endswith("-->\n\n- 내 메모\n\nBelow.\n".replace("\n", newline))
    assert after.count("## Goal") == 1
    assert "KeyError" not in after


def test_what_cannot_be_done_is_named(session, cockpit):
    assert "'../up' must be" in cockpit("checkpoint", "--task", "../up", exit_code=1).stderr
    assert "no session has the id" in cockpit("checkpoint", "zz", exit_code=1).stderr


def test_with_no_session_here_it_says_so(cockpit):
    assert "no session has worked in" in cockpit("handoff", exit_code=1).stderr


def test_a_tasks_checkpoint_is_forgotten_with_its_session(session, cockpit, workspace):
    path = Path(cockpit("checkpoint", "--task", "T1").stdout.strip())
    forget_checkpoints(workspace.paths, ["another"])
    assert path.exists()
    forget_checkpoints(workspace.paths, [session.id])
    assert not path.exists()


def test_a_handoff_starts_the_agent_with_the_checkpoint(session, home, cockpit, launches):
    cockpit("handoff")
    cockpit("handoff", "--agent", "gemini")
    (program, prompt), cwd = launches[0].command, launches[0].cwd
    assert (program, cwd) == ("claude", str(home))
    assert prompt.startswith("Goal: Move billing")
    assert BODY in prompt.partition('<cockpit-reference kind="checkpoint">')[2]
    assert launches[1].command[:2] == ["gemini", "-i"]


def test_a_batch_file_is_given_only_the_checkpoints_name(session, cockpit, launches, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: f"C:/npm/{name}.CMD")
    cockpit("handoff")
    prompt = launches[0].command[1]
    assert cockpit("checkpoint").stdout.strip() in prompt
    assert "\n" not in prompt
    assert "billing" not in prompt


def test_the_goal_outlasts_a_handoff_unchanged(session, home, cockpit):
    successor = Claude(home, cwd=home).prompt(cockpit("handoff", "--print").stdout)
    goal = BODY.partition("\n\n")[0]
    assert cockpit("checkpoint", successor.id, "--print").stdout.endswith(f"{goal}\n")


def test_a_handoff_by_task_takes_that_tasks_session_and_the_persons_notes(session, home, cockpit):
    path = Path(cockpit("checkpoint", "--task", "T1").stdout.strip())
    path.write_text(path.read_text("utf-8") + "Ask about refunds.\n", "utf-8")
    Claude(home, cwd=home, start=APRIL + 999).prompt("a later session")
    prompt = cockpit("handoff", "--task", "T1", "--print").stdout
    assert BODY in prompt
    assert "Ask about refunds." in prompt


def test_a_handoff_leaves_a_file_that_no_session_wrote_as_it_is(session, home, cockpit, configure):
    configure(IN_PROJECT)
    path = home / "memory/checkpoints/T2.md"
    path.parent.mkdir(parents=True)
    path.write_text("Planned by hand.\n")
    assert "Planned by hand." in cockpit("handoff", "--task", "T2", "--print").stdout
    assert path.read_text() == "Planned by hand.\n"


LINES = st.lists(st.text(min_size=1, max_size=600), max_size=30)


@given(LINES, LINES, st.integers(300, 4000), st.sampled_from(["en", "ko"]))
def test_a_checkpoint_keeps_to_its_cap_and_keeps_its_goal(todos, files, limit, language):
    analysis = Analysis(progress=Progress("Move billing " * 40, 1, ["x" * 600], todos))
    analysis.activity.files = dict.fromkeys(files, FileChange())
    markdown = render_checkpoint(analysis, "/shop", "main", language, limit)
    assert len(markdown) <= limit
    assert "- Move" in markdown


def test_the_prepared_compact_is_one_short_line():
    progress = Progress(requests=["line\n" * 500])
    for language in ("en", "ko"):
        line = compact_prompt("claude", progress, language)
        assert len(line) < 250
        assert line.isprintable()
    assert compact_prompt("codex", progress, "en") == "/compact"


def test_bare_assent_is_no_request():
    script = Script("Move billing to the new queue").say("OK, and keep the old name")
    for text in ("yes", "Continue.", "ok, go on", "응 계속해줘", "thanks!"):
        script.say(text)
    assert compact_prompt("claude", script.analysis().progress, "en").endswith("keep the old name")


def test_a_dead_end_keeps_the_persons_reason_and_goes_with_a_wider_pass():
    script = Script().fail("pytest -x tests/test_a.py", "KeyError: 1").run("pytest -q")
    script.run("dropdb shop", "Rejected.", "rejected").events[-1].said = "it holds my data"
    text = render_checkpoint(script.analysis(), "/shop", "", "en")
    assert "- `dropdb shop` (rejected by the user): it holds my data" in text
    assert "KeyError" not in text


FIRST = "Move billing to the new queue and keep the old name"
SECOND = "Now make the nightly export skip customers without any orders"
ASKED = "Could the export write one file for each month of the year?"


@pytest.mark.parametrize(
    ("script", "goal"),
    [
        (Script("hi").say(FIRST).say("commit this"), FIRST),
        (Script(FIRST).reply().say(SECOND).reply().say("push it"), SECOND),
        (Script(FIRST).say(ASKED).reply().say("fix the typo").edit("a.py"), FIRST),
        (Script(FIRST).say(ASKED).edit("a.py"), ASKED),
        (
            Script(FIRST).tool("ask", "# Split the ledger\n\nFirst, ...", plan=True),
            "Split the ledger",
        ),
    ],
)
def test_the_goal_is_the_latest_request_that_stands_by_itself(script, goal):
    assert script.analysis().progress.goal == goal


@pytest.mark.parametrize(
    ("script", "ends"),
    [
        (Script().fail("pytest a.py", "KeyError: 1"), ["pytest a.py"]),
        (Script().fail("pytest a.py", "KeyError: 1").run("make test", "3 passed"), []),
        (Script().fail("pytest a.py", "E: 1").fail("pytest b.py", "E: 2"), ["pytest b.py"]),
        (Script().fail("./deploy a", "E: 1").run("./deploy --region x b"), []),
        (Script().fail("./deploy a", "E: 1").say("later").say("much later"), []),
        (Script().refuse("dropdb shop").say("later").say("much later"), ["dropdb shop"]),
        (Script().run("make", "", "interrupted"), []),
    ],
)
def test_only_what_still_fails_or_was_rejected_is_a_dead_end(script, ends):
    assert list(script.analysis().progress.dead_ends) == ends


def test_a_command_that_worked_is_no_dead_end_while_the_person_finds_the_work_broken():
    script = Script(FIRST)
    for number in range(4):
        script.edit("/shop/cart.py", "a", f"b{number}").run("docker restart shop")
        script.reply("Fixed. It works now.").say("It is still broken")
    text = render_checkpoint(script.analysis(), "/shop", "", "en")
    assert "`cart.py` → `b" in text
    assert "docker restart" not in text
