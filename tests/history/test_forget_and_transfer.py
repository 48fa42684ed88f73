import json
import shutil

import pytest
import zstandard

from cockpit.history.archive import Archive
from cockpit.history.catch_up import catch_up
from cockpit.notes.external_editor import keep_draft
from cockpit.state.queue import queue_message
from cockpit.state.sessions import EditedState
from support.history import everything, exactly, files_holding
from support.notes import write_note
from support.transcripts import APRIL, Claude, Codex

ERROR = "zanzibar.QuotaExceededError: the zanzibar bucket is over its quota"


@pytest.fixture
def talks(home, workspace):
    private = Claude(home, cwd="/work/client").prompt("zanzibar plans").title("Zanzibar")
    private.bash("pytest", ERROR, failed=True).edit("/work/client/zanzibar.py", "a", "b")
    private.bash("pytest", "1 passed").subagent().reply("more on zanzibar")
    kept = Codex(home, start=APRIL + 40 * 86400).prompt("the walrus")
    with EditedState(workspace.paths.state, private.id) as state:
        state.cwd = "/zanzibar"
    catch_up(workspace)
    return private, kept


@pytest.mark.parametrize(
    "choice", ["id", "--project client", "--before 2026-05", "--until 2026-04"]
)
def test_forget_removes_the_text_from_every_file(workspace, cockpit, talks, choice):
    private, kept = talks
    reader = Archive(workspace.paths)  # as the app would hold
    assert len(reader.sessions()) == 2
    cockpit("checkpoint", private.id)
    cockpit("checkpoint", private.id, "--task", "T-1")
    assert files_holding(workspace, "zanzibar")
    said = cockpit("forget", *choice.replace("id", private.id[:8]).split()).stdout
    assert files_holding(workspace, "anzibar") == []
    assert f"the agent's own transcript: {private.path}" in said
    assert exactly(workspace, "walrus") == [kept.id]


def test_what_is_forgotten_is_not_read_or_imported_again(workspace, cockpit, talks, tmp_path):
    private, _ = talks
    cockpit("export", tmp_path / "all.zst")
    cockpit("forget", private.id)
    private.reply("zanzibar again")
    cockpit("index", "--rebuild")
    assert "1 forgotten" in cockpit("import", tmp_path / "all.zst").stdout
    assert files_holding(workspace, "anzibar") == []


def test_later_work_in_a_forgotten_project_is_kept(home, workspace, cockpit, talks):
    cockpit("forget", "--project", "client")
    Claude(home, cwd="/work/client").prompt("an old copy of the narwhal")
    later = Claude(home, cwd="/work/client", start=4e9).prompt("the narwhal")
    assert exactly(workspace, "narwhal") == [later.id]


def test_a_dry_run_changes_nothing_and_names_forks(home, workspace, cockpit, talks):
    private, _ = talks
    fork = Claude(home)
    shutil.copy(private.path, fork.path)
    catch_up(workspace)
    before = everything(workspace)
    said = cockpit("forget", private.id, "--dry-run").stdout
    assert "Would forget 1 session." in said
    assert f"session {fork.id}" in said
    assert everything(workspace) == before


def test_forget_names_notes_in_a_chosen_vault_and_drafts(home, cockpit, configure, talks):
    private, _ = talks
    paths = configure('[notes]\nvault = "~/vault"').paths
    write_note(home / "vault/entries", source_session=f"claude/{private.id}")
    draft = keep_draft(paths, f"cockpit show {private.id} --at 1")
    said = cockpit("forget", private.id, "--dry-run").stdout
    assert f"a note made from it: {home / 'vault/entries'}" in said
    assert f"a note made from it: {draft}" in said


def test_forget_takes_back_what_was_sent_from_the_session(workspace, cockpit, talks):
    private, kept = talks
    queue_message(workspace.paths, "codex", kept.id, "zanzibar plans", sources=private.id)
    queue_message(workspace.paths, "codex", kept.id, "mind the walrus")
    cockpit("forget", private.id)
    assert files_holding(workspace, "anzibar") == []
    assert "mind the walrus" in cockpit("send", kept.id).stdout


def test_forget_never_guesses(cockpit, talks):
    cockpit("forget", exit_code=2)
    assert "did you mean client?" in cockpit("forget", "--project", "cli", exit_code=1).stderr
    assert "no session has the id" in cockpit("forget", "", "nope", exit_code=1).stderr
    assert len(json.loads(cockpit("sessions", "--json").stdout)) == 2


def test_export_and_import_move_everything_once(home, workspace, cockpit, talks, tmp_path):
    before = everything(workspace)
    cockpit("export", tmp_path / "all.zst")
    for folder in (workspace.paths.data, home / ".claude", home / ".codex"):
        shutil.rmtree(folder)
    assert "2 added" in cockpit("import", tmp_path / "all.zst").stdout
    assert "2 already here" in cockpit("import", tmp_path / "all.zst").stdout
    assert everything(workspace) == before
    assert exactly(workspace, "zanzibar") == [talks[0].id]


def test_an_older_export_does_not_replace_a_later_session(workspace, cockpit, talks, tmp_path):
    cockpit("export", tmp_path / "old.zst")
    talks[1].reply("the narwhal")
    catch_up(workspace)
    cockpit("import", tmp_path / "old.zst")
    assert exactly(workspace, "narwhal") == [talks[1].id]


def test_a_bad_export_is_refused_with_its_cause(cockpit, talks, tmp_path):
    file = tmp_path / "all.zst"
    cockpit("export", file)
    cases = {
        "cut short": zstandard.compress(
            zstandard.ZstdDecompressor().stream_reader(file.read_bytes()).read()[:-5]
        ),
        "not a cockpit export": b"hello",
        "newer cockpit": zstandard.compress(b'{"cockpit_export": 9}\n'),
    }
    for cause, content in cases.items():
        file.write_bytes(content)
        assert cause in cockpit("import", file, exit_code=1).stderr
