"""Vaults as released versions wrote them. They are never regenerated."""

import shutil
from pathlib import Path

from cockpit.notes.draft import linked_turn
from support.notes import LOCK_ERROR


def test_a_vault_from_0_1_still_works(workspace, library, given, home):
    shutil.copytree(Path(__file__).parent / "released/0.1", workspace.paths.notes)
    note = library.get("lease")
    assert (note.tags, note.updated) == (("postgres", "정산"), "2026-04-15")
    assert linked_turn(note) == ("3080e9a4-5be5-42b8-9f75-481c8366eba0", 2)
    assert given(LOCK_ERROR, cwd=str(home / "shop")) == ["lease"]
    assert given(LOCK_ERROR) == []
