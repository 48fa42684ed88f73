import json
import os

import pytest

from cockpit.errors import CockpitError
from cockpit.notes.library import Library
from cockpit.notes.writing import Contents
from cockpit.projects import project_of
from cockpit.workspace import Workspace
from support.notes import LOCK_ERROR, write_note


def install_caveats_hook(file, command):
    file.parent.mkdir(exist_ok=True)
    hooks = {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": command}]}]}
    file.write_text(json.dumps({"hooks": hooks}))


def test_caveats_vault_is_read_with_no_set_up_and_never_written(home, library, given):
    path = write_note(home / ".caveat/own/entries/misc")
    assert given(LOCK_ERROR) == ["caveat/lease"]
    with pytest.raises(CockpitError, match='vault = "caveat"'):
        library.update("lease", Contents(cause="x"))
    with pytest.raises(CockpitError):
        library.delete(library.get("lease"))
    library.add(Contents(title="mine"))
    assert [file for file in (home / ".caveat").rglob("*") if file.is_file()] == [path]


@pytest.mark.parametrize(("chosen", "folder"), [("~/kb", "kb"), ("work", "moved/work")])
def test_caveats_own_settings_are_followed(home, monkeypatch, given, chosen, folder):
    monkeypatch.setenv("CAVEAT_HOME", str(home / "moved"))
    (home / ".caveatrc.json").write_text(json.dumps({"knowledgeRepo": chosen}))
    write_note(home / folder / "entries")
    assert given(LOCK_ERROR, within=Workspace.load()) == ["caveat/lease"]


def test_chosen_as_ones_own_it_is_written_and_listed_once(home, configure):
    write_note(home / ".caveat/own/entries")
    library = Library(configure('[notes]\nvault = "caveat"'))
    assert library.add(Contents(title="mine")).path == str(
        home / ".caveat/own/entries/misc/mine.md"
    )
    assert sorted(note.key for note in library.notes()) == ["lease", "mine"]


def test_where_caveats_hook_is_installed_its_notes_are_left_to_it(home, entries, given, configure):
    write_note(home / ".caveat/own/entries")
    write_note(entries, "mine")
    command = "node /lib/caveat-cli/dist/caveat.js hook user-prompt-submit"
    install_caveats_hook(home / ".claude/settings.json", command)
    assert given(LOCK_ERROR) == ["mine"]
    assert given(LOCK_ERROR, agent="codex") == ["mine", "caveat/lease"]
    install_caveats_hook(home / ".codex/hooks.json", "caveat codex-hook user-prompt-submit")
    assert given(LOCK_ERROR, agent="codex") == ["mine"]
    assert given(LOCK_ERROR, within=configure('[notes]\nvault = "caveat"')) == []


def test_match_blames_caveats_hook_for_a_private_note_of_this_project(home, workspace, cockpit):
    write_note(home / ".caveat/own/entries", source_project=project_of(workspace.cwd))
    install_caveats_hook(home / ".claude/settings.json", "caveat hook user-prompt-submit")
    assert "Caveat's own hook gives it" in cockpit("notes", "match", LOCK_ERROR).stderr


def test_a_subscription_reaches_the_model_only_if_allowed(home, workspace, given, configure):
    write_note(home / ".caveat/community/pack/entries")
    assert [note.source for note in Library(workspace).search("advisory")] == [
        "caveat/community/pack"
    ]
    assert Library(workspace, for_model=True).notes() == []
    assert given(LOCK_ERROR) == []
    allowing = configure('[notes]\nallow = ["caveat/community/pack"]')
    assert given(LOCK_ERROR, within=allowing) == ["caveat/community/pack/lease"]


def test_a_sealed_subscription_is_skipped_and_named(home, library):
    folder = home / ".caveat/community/pack"
    write_note(folder / "entries")
    (folder / "bundle").mkdir()
    (folder / "bundle/entries.caveat").write_bytes(b"CVLT")
    assert library.notes() == []
    assert "sealed" in library.problems()[0].reason


@pytest.mark.skipif(os.name != "posix", reason="needs links")
@pytest.mark.parametrize("link", ["entries", "entries/folder", "entries/lease.md"])
def test_a_subscriptions_links_are_never_followed(home, workspace, library, link):
    secret = write_note(home / "private")
    path = workspace.paths.data / "community/pack" / link
    path.parent.mkdir(parents=True)
    path.symlink_to(secret if link.endswith(".md") else secret.parent)
    assert library.notes() == []
    assert "not followed" in library.problems()[0].reason
