"""A data folder as release 0.2 wrote it. It is never regenerated: later releases must open it."""

import json
import shutil
from pathlib import Path

import pytest

from cockpit.state.log import read_faults
from cockpit.workspace import Workspace
from support.history import everything, exactly
from support.hooks import Hooked
from support.transcripts import Claude

RELEASED = Path(__file__).with_name("0.2")
SHOP = "10000000-0000-4000-8000-000000000002"
DOCS = "019d8b2e-0000-7000-8000-000000000002"
FORGOTTEN = "f0f0f0f0-0000-4000-8000-000000000003"


@pytest.fixture(autouse=True)
def released(workspace):
    shutil.copytree(RELEASED, workspace.paths.data)
    return Workspace.load()


@pytest.fixture
def answer(cockpit):
    return lambda *arguments: json.loads(cockpit(*arguments, "--json").stdout)


def test_the_archive_is_whole_with_its_rewound_turns(released, answer, cockpit, home):
    Claude(home, FORGOTTEN, cwd="/work/client").prompt("the airship")
    sessions = {one["id"]: one for one in answer("sessions")}
    assert len(sessions) == 4
    assert [sessions[SHOP][name] for name in ("branch", "tool_calls")] == ["feat/pool", 4]
    found = [exactly(released, word) for word in ("walrus", "narwhal", "zeppelin", "airship")]
    assert found == [[SHOP], [DOCS], [], []]
    assert "zeppelin" in cockpit("show", SHOP, "--replaced").stdout


def test_the_export_gives_the_same_sessions(released, cockpit):
    exactly(released, "walrus")
    archived = everything(released)
    shutil.rmtree(released.paths.data)
    cockpit("import", RELEASED / "export.jsonl.zst")
    assert everything(released) == archived
    assert "zeppelin" in cockpit("show", SHOP, "--replaced").stdout


def test_the_persons_decisions_and_settings_hold(released, answer):
    assert [one["status"] for one in answer("lessons", "--all")] == ["private"]
    assert answer("fix", "ModuleNotFoundError: No module named 'ledger'") == []
    assert released.settings.hygiene.worth_compacting == "40%"


def test_the_hook_counts_on_and_delivers_what_was_queued(released, home):
    hook = Hooked(Claude(home, SHOP))
    assert hook.call().given.endswith("use the spare pool")
    assert hook.state.calls == 51
    assert read_faults(released.paths) == []
