import json
import os
import sys

import pytest

from cockpit.history.archive import Archive
from cockpit.history.catch_up import catch_up
from support.history import exactly, files_holding
from support.transcripts import APRIL, Claude

RULE = 'history.exclude = ["/jobs/acme"]'


def move(talk, folder):
    talk.cwd = folder
    return talk.record({"type": "relocated", "relocatedCwd": folder, "sessionId": talk.id})


def helper_elsewhere(talk):
    helper = talk.subagent()
    helper.cwd = "/tmp/scratch"
    return helper.prompt("inspect the zanzibar").bash("ls")


@pytest.mark.parametrize("is_read_first", [True, False])
def test_a_subagent_that_starts_elsewhere_never_reaches_a_file(home, configure, is_read_first):
    workspace = configure(RULE)
    private, mine = Claude(home, cwd="/jobs/acme").prompt("go"), Claude(home).prompt("go")
    for helper in (helper_elsewhere(private), mine.subagent().prompt("the walrus")):
        os.utime(helper.path, (APRIL, 4e9 if is_read_first else APRIL))
    assert exactly(workspace, "walrus") == [mine.id]
    assert files_holding(workspace, "zanzibar") == []
    assert exactly(configure(""), "zanzibar") == [private.id]


def test_a_later_rule_hides_the_subagents_too(home, workspace, configure):
    talk = Claude(home, cwd="/jobs/acme").prompt("go")
    helper_elsewhere(talk)
    catch_up(workspace)
    talk.path.unlink()
    assert exactly(configure(RULE), "zanzibar") == []


def test_a_session_that_moves_in_is_hidden_whole(home, configure, cockpit):
    workspace = configure(RULE)
    talk = Claude(home).prompt("the walrus")
    helper_elsewhere(talk)
    catch_up(workspace)
    move(talk, "/jobs/acme/api").prompt("the narwhal")
    assert exactly(workspace, "walrus") == exactly(workspace, "zanzibar") == []
    assert files_holding(workspace, "narwhal") == []
    assert "0 sessions" in cockpit("export", "all.zst").stdout
    talk.path.unlink()
    assert exactly(configure('history.exclude = ["acme", "other"]'), "walrus") == []
    cockpit("forget", "--project", "/jobs/acme")
    assert files_holding(workspace, "walrus") == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_a_project_is_one_by_any_of_its_spellings(home, workspace, cockpit):
    (real := home / "volume/Acme").mkdir(parents=True)
    (home / "jobs").symlink_to(real.parent)
    talks = [Claude(home, cwd=cwd).prompt("the walrus") for cwd in (real, home / "jobs/Acme")]
    assert len(json.loads(cockpit("stats", "--json").stdout)["projects"]) == 1
    for spelling in (str(real), str(home / "jobs/acme")):
        assert len(Archive(workspace.paths).sessions(spelling)) == 2
        found = json.loads(cockpit("search", "--json", "--project", spelling, "walrus").stdout)
        assert {one["session"] for one in found["results"]} == {talk.id for talk in talks}
    cockpit("forget", "--project", "~/jobs/Acme")
    Claude(home, cwd=home / "volume/ACME").prompt("an old copy of the walrus")
    assert exactly(workspace, "walrus") == []


def test_a_subagent_without_its_session_can_be_shown_and_forgotten(home, workspace, cockpit):
    talk = Claude(home)
    helper_elsewhere(talk)
    assert exactly(workspace, "zanzibar") == [talk.id]
    assert "zanzibar" in cockpit("show", talk.id[:8]).stdout
    cockpit("forget", talk.id[:8])
    assert files_holding(workspace, "zanzibar") == []


def test_forget_finds_a_checkpoint_that_was_saved_as_utf16(home, workspace, cockpit):
    talk = Claude(home).prompt("the zanzibar plan").bash("ls")
    cockpit("checkpoint", talk.id, "--task", "T-7")
    (file,) = workspace.paths.checkpoints.glob("T-7.md")
    file.write_bytes(file.read_text("utf-8").replace("\n", "\r\n").encode("utf-16"))
    cockpit("forget", talk.id)
    assert not file.exists()
