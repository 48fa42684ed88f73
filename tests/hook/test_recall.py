import json
import time

import pytest

from cockpit.state import log
from support.hooks import Hooked
from support.notes import FAKE_KEY, LOCK_ERROR, struggle, write_note
from support.transcripts import Claude, Codex


@pytest.fixture
def note(workspace):
    parts = {"title": "Ledger migrations fight over a lease", "resolution": f"--serial {FAKE_KEY}"}
    return write_note(workspace.paths.notes / "entries", **parts)


def test_a_note_comes_once_and_again_after_a_compaction(hook, note):
    answer = hook.prompt(f"why do I get {LOCK_ERROR}?")
    assert "--serial" in answer.given
    assert FAKE_KEY not in answer.given
    assert answer.shown == "cockpit: gave the model a note: Ledger migrations fight over a lease"
    assert hook.fail(LOCK_ERROR).json == {}
    assert "--serial" in hook.fail(LOCK_ERROR, agent_id="a1").given
    hook.start("compact")
    answer = hook.fail(LOCK_ERROR)
    assert answer.json["hookSpecificOutput"]["hookEventName"] == "PostToolUseFailure"
    assert "--serial" in answer.given


def test_machine_prompts_and_our_own_output_trigger_nothing(hook, note):
    assert hook.prompt(f"<task-notification>{LOCK_ERROR}</task-notification>").json == {}
    assert hook.fail(LOCK_ERROR, "cockpit fix lease").json == {}
    assert hook.call("cat errors.log | tail", LOCK_ERROR).json == {}


def test_a_failure_behind_a_pipe_is_one(hook, note):
    assert "--serial" in hook.call("make migrate 2>&1 | tail", LOCK_ERROR).given


def test_the_log_says_what_was_given_and_why(hook, note, cockpit):
    given = hook.fail(LOCK_ERROR).given
    to_model, to_person = json.loads(cockpit("log", "--json").stdout)
    assert (to_model["kind"], to_model["to"], to_model["text"]) == ("note", "model", given)
    assert to_model["why"].startswith("the error ")
    assert to_person["to"] == "person"
    assert "note, to the model: the error " in cockpit("log", hook.transcript.id[:6]).stdout
    assert "said nothing for the session zz" in cockpit("log", "zz").stdout


def test_a_solved_struggle_is_mentioned_once_and_forces_no_turn(home, configure):
    configure('[app.keys]\nreview = "r,f6"')
    hook = Hooked(struggle(home))
    answer = hook.stop()
    assert list(answer.json) == ["systemMessage"]
    assert "press r and then t" in answer.shown
    assert "cockpit notes add --from-review" in answer.shown
    assert hook.stop().json == {}


def test_a_setting_asks_for_the_note_once_and_never_at_a_stop(home, configure):
    hook = Hooked(struggle(home))
    assert "record_note" not in hook.prompt("Next task").given
    configure("[recall]\nask_for_notes = true")
    assert list(hook.stop().json) == ["systemMessage"]
    assert "record_note" in hook.prompt("Next task").given
    assert "record_note" not in hook.prompt("Another").given


def test_a_fork_does_not_mention_the_struggle_that_it_inherited(home):
    hook = Hooked(struggle(home))
    assert hook.start("fork").json == hook.stop().json == {}


def test_a_struggle_that_a_note_covers_is_not_mentioned(home, note):
    assert Hooked(struggle(home)).stop().json == {}


def fixed_in_codex(home, cwd):
    old = Codex(home, cwd=cwd).prompt("migrate").bash("make migrate", LOCK_ERROR, failed=True)
    return old.edit("migrate.ini", "serial = no", "serial = yes").bash("make migrate")


def test_a_known_fix_is_given_once_and_forgotten_with_its_session(hook, home, cockpit, workspace):
    old = fixed_in_codex(home, hook.transcript.cwd)
    cockpit("index")
    answer = hook.fail(LOCK_ERROR)
    assert "+serial = yes" in answer.given
    assert "fixed on 2026-04-14 in Codex" in answer.shown
    assert hook.fail(LOCK_ERROR).json == {}
    log.forget(workspace.paths, [old.id])
    assert [entry.to for entry in log.read_injections(workspace.paths)] == ["person"]


@pytest.mark.parametrize(
    ("settings", "is_given"),
    [
        ("", False),
        ('[recall]\nscope = "all"', True),
        ('[recall]\nscope = "all"\nfixes = false', False),
        ('[recall]\nscope = "all"\n[history]\nexclude = ["client"]', False),
    ],
)
def test_another_projects_fix_needs_a_setting(hook, home, cockpit, configure, settings, is_given):
    fixed_in_codex(home, "/work/client")
    cockpit("index")
    configure(settings)
    assert bool(hook.fail(LOCK_ERROR).given) == is_given


def test_the_briefing_names_unfinished_work_and_recurring_errors(hook, home, cockpit, configure):
    here = {"cwd": hook.transcript.cwd}
    struggle(home, start=time.time() - 7200, **here)
    todos = [{"content": "Backfill the ledger", "status": "pending"}]
    struggle(home, start=time.time() - 3600, **here).call("TodoWrite", {"todos": todos})
    other = Claude(home, cwd="/work/client", start=time.time())
    other.prompt("go").call("TodoWrite", {"todos": [{"content": "Client business"}]})
    cockpit("index")
    assert hook.start().json == {}
    configure("[recall]\nbriefing = true")
    given = hook.start().given
    assert "to do: Backfill the ledger" in given
    assert "advisory lease on ledger partition (2 sessions)" in given
    assert "Client business" not in given


@pytest.mark.parametrize("how", ["excluded", "forgotten"])
def test_no_text_is_kept_of_a_session_off_the_record(hook, session, configure, cockpit, how):
    session.prompt("Paint the zeppelin in the colours of the client")
    if how == "excluded":
        configure('[history]\nexclude = ["shop"]')
    else:
        hook.prompt()
        cockpit("forget", "--session", session.id, "--yes")
    assert "zeppelin" in hook.start("compact").given
    own = [path for path in hook.folder.parent.rglob("*") if path.is_file()]
    assert [path for path in own if b"zeppelin" in path.read_bytes()] == []


def test_a_fix_that_became_a_note_comes_as_the_note_alone(hook, home, cockpit):
    cockpit("notes", "add", "--from-review", struggle(home).id, "--cause", "Two runs at once.")
    given = hook.fail(LOCK_ERROR).given
    assert ('kind="note"' in given, 'kind="fix"' in given) == (True, False)
