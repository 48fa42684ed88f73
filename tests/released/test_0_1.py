"""A data folder as release 0.1 wrote it. It is never regenerated: later releases must open it."""

import json
import shutil
from pathlib import Path

import pytest

from cockpit.notes.draft import linked_turn
from cockpit.notes.library import Library
from cockpit.notes.match import match_notes
from cockpit.state.log import read_faults
from cockpit.workspace import Workspace
from support.history import everything, exactly
from support.hooks import Hooked
from support.notes import LOCK_ERROR
from support.transcripts import Claude

RELEASED = Path(__file__).with_name("0.1")
SHOP = "3080e9a4-5be5-42b8-9f75-481c8366eba0"
DOCS = "019d8b2e-0000-7000-8000-000000000001"
FORGOTTEN = "f0f0f0f0-0000-4000-8000-000000000002"


@pytest.fixture(autouse=True)
def released(workspace):
    shutil.copytree(RELEASED, workspace.paths.data)
    return Workspace.load()


@pytest.fixture
def answer(cockpit):
    return lambda *arguments: json.loads(cockpit(*arguments, "--json").stdout)


def test_the_archive_is_whole_without_its_transcripts(released, answer):
    fields = ("agent", "title", "team", "tool_calls", "failed_calls", "compactions")
    assert {one["id"]: [one[name] for name in fields] for one in answer("sessions")} == {
        SHOP: ["claude", "Migrations wait for a lease", "core", 9, 3, 1],
        DOCS: ["codex", "build the narwhal site", None, 1, 0, 0],
    }
    found = [exactly(released, query) for query in ("배치", "walrus", "narwhal")]
    assert found == [[SHOP], [SHOP], [DOCS]]
    assert "serial = yes" in answer("fix", LOCK_ERROR)[0]["fix"]


def test_what_was_forgotten_stays_so(released, home):
    Claude(home, FORGOTTEN, cwd="/work/client").prompt("the zeppelin")
    assert exactly(released, "zeppelin") == []


def test_a_dismissal_holds(answer):
    assert {one["dismissed"] for one in answer("review", SHOP)["episodes"]} == {True}


def test_the_export_gives_the_same_sessions(released, cockpit):
    exactly(released, "walrus")
    archived = everything(released)
    shutil.rmtree(released.paths.data)
    cockpit("import", RELEASED / "export.jsonl.zst")
    assert everything(released) == archived


def test_the_hook_counts_on_from_its_state(released, home, answer):
    assert [(one["kind"], one["why"]) for one in answer("log")] == [("nudge", "call 50")]
    hook = Hooked(Claude(home, SHOP))
    hook.call()
    assert (hook.state.calls, hook.state.team) == (51, "core")
    assert read_faults(released.paths) == []


def test_a_checkpoint_is_known_as_ours_and_keeps_an_addition(released, cockpit):
    (file,) = released.paths.checkpoints.glob("*.md")
    file.write_text(file.read_text("utf-8") + "Ask about the runner.\n", "utf-8")
    cockpit("checkpoint", SHOP)
    text = file.read_text("utf-8")
    assert [text.count(line) for line in ("run the migrations", "Ask about the runner.")] == [1, 1]


def test_the_settings_hold(released):
    settings = released.settings
    assert (settings.context.collapse, settings.app.keys) == ("147k", {"compact": "x"})


def test_the_vault_still_works(released, home):
    note = Library(released).get("lease")
    assert (note.tags, note.updated) == (("postgres", "정산"), "2026-04-15")
    assert linked_turn(note) == (SHOP, 2)
    assert len(match_notes(released, LOCK_ERROR, error=True, cwd=str(home / "shop"))) == 1
    assert match_notes(released, LOCK_ERROR, error=True) == []
