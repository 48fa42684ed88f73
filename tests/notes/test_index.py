import os
import shutil
import subprocess
import sys

import pytest

from cockpit.locks import FileLock
from cockpit.notes import indexing, survey
from cockpit.notes.indexing import index_path
from support.notes import LOCK_ERROR, write_note

OTHER_ERROR = "fatal: quota exhausted while sealing the tarball manifest"


def test_it_follows_new_edited_moved_and_deleted_notes(entries, given):
    assert given(LOCK_ERROR) == []
    path = write_note(entries / "deep/er")
    assert given(LOCK_ERROR) == ["lease"]
    write_note(path.parent, symptom=OTHER_ERROR)
    assert (given(OTHER_ERROR), given(LOCK_ERROR)) == (["lease"], [])
    path = path.rename(entries / "moved.md")
    assert given(OTHER_ERROR) == ["lease"]
    path.unlink()
    assert given(OTHER_ERROR) == []


def test_in_a_large_vault_an_old_note_is_never_given_stale(entries, given, monkeypatch):
    monkeypatch.setattr(survey, "WATCHED_NOTES", 1)
    os.utime(write_note(entries), (1, 1))
    write_note(entries, "newer", symptom="unrelated")
    assert given(LOCK_ERROR) == ["lease"]
    write_note(entries, symptom=OTHER_ERROR)
    assert given(LOCK_ERROR) == []


def test_in_a_large_vault_an_edit_in_place_is_seen_at_the_next_survey(
    entries, given, monkeypatch, workspace
):
    for module in (survey, indexing):
        monkeypatch.setattr(module, "WATCHED_NOTES", 1)
    os.utime(write_note(entries), (1, 1))
    write_note(entries, "newer", symptom="unrelated")
    assert given(OTHER_ERROR) == []
    write_note(entries, symptom=OTHER_ERROR)
    os.utime(index_path(workspace.paths), (1, 1))
    assert given(OTHER_ERROR) == ["lease"]


@pytest.mark.parametrize("kept", [None, 0, 100, 4096, 12_000])
def test_it_can_be_deleted_or_damaged(entries, given, workspace, kept):
    write_note(entries)
    given(LOCK_ERROR)
    path = index_path(workspace.paths)
    if kept is None:
        shutil.rmtree(workspace.paths.cache)
    else:
        data = path.read_bytes()
        path.write_bytes(data[:kept].ljust(len(data), b"\xff"))
    assert given(LOCK_ERROR) == ["lease"]


def test_a_hook_out_of_time_keeps_its_progress_newest_first(entries, given):
    for age, name in enumerate("abc"):
        os.utime(write_note(entries, name), (100 - age, 100 - age))
    assert [given(LOCK_ERROR, patience=0) for _ in "abc"] == [["a"], ["a", "b"], ["a", "b", "c"]]


def test_it_answers_while_another_process_writes(entries, given, workspace):
    write_note(entries)
    workspace.paths.cache.mkdir()
    with FileLock(index_path(workspace.paths).with_suffix(".lock")):
        assert given(LOCK_ERROR) == ["lease"]
    assert not index_path(workspace.paths).exists()


def test_it_answers_where_it_cannot_be_written(entries, given, workspace):
    write_note(entries)
    workspace.paths.cache.write_text("a file in the folder's place")
    assert given(LOCK_ERROR) == ["lease"]


def test_a_deleted_note_leaves_no_text_in_it(entries, library, workspace):
    write_note(entries, "kept", symptom=OTHER_ERROR)
    write_note(entries)
    library.delete(library.get("lease"))
    assert [note.id for note in library.notes()] == ["kept"]
    assert b"advisory" not in index_path(workspace.paths).read_bytes()


@pytest.mark.skipif(os.name != "posix", reason="needs FIFOs and links")
def test_broken_notes_are_named_and_stop_nothing(entries, library, given):
    shutil.copy(write_note(entries), entries / "twin.md")
    (entries / "yaml.md").write_text("---\ntitle: [\n---\n")
    (entries / "binary.md").write_bytes(b"\xff\x00\x81")
    (entries / "huge.md").write_bytes(b"x" * 1_000_001)
    (entries / "dangling.md").symlink_to("nowhere")
    (entries / "loop").symlink_to(entries)
    os.mkfifo(entries / "pipe.md")
    assert given(LOCK_ERROR) == ["lease"]
    named = [os.path.basename(problem.path) for problem in library.problems()]
    assert named == ["binary.md", "dangling.md", "huge.md", "pipe.md", "twin.md", "yaml.md"]


def test_an_unchanged_vault_is_matched_without_heavy_imports(entries, given):
    write_note(entries)
    given(LOCK_ERROR)
    program = f"""
import sys
from cockpit.notes.match import match_notes
from cockpit.workspace import Workspace
assert match_notes(Workspace.load(), {LOCK_ERROR!r}, error=True)
print(*sys.modules)"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    heavy = {"ruamel", "rapidfuzz", "tantivy", "ahocorasick_rs", "cockpit.notes.reading"}
    assert heavy.isdisjoint(done.stdout.decode().split())
