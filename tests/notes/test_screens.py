from contextlib import nullcontext

import pytest

from cockpit.analysis.steps import Step
from cockpit.analysis.struggle.episodes import Episode
from cockpit.widgets.notes.editor import DraftScreen
from cockpit.widgets.notes.screen import NotesScreen
from support.app import TINY, hides, running, says, screen_text, shows, until
from support.notes import LOCK_ERROR, write_note

EPISODE = Episode(
    "failure_loop",
    "make migrate",
    count=3,
    position=1,
    end=9,
    resolved=True,
    error=LOCK_ERROR,
    fix=(Step(8, "ran", "make migrate SERIAL=1"),),
)


@pytest.fixture
def draft(workspace):
    return DraftScreen(workspace, "claude", "s1", EPISODE)


async def test_an_empty_vault_says_what_to_do_and_a_note_can_be_added(workspace, library):
    async with running(workspace, NotesScreen(workspace)) as pilot:
        await shows(pilot, "No notes yet. Press a")
        await pilot.press("ㅁ", "ctrl+s")
        await says(pilot, "Not saved: the note has no title")
        await pilot.press("h", "i", "ctrl+s")
        await shows(pilot, "1 note")
    assert library.get("hi").visibility == "private"


async def test_it_starts_at_a_note_searches_and_shows_markup_as_text(workspace, entries):
    write_note(entries)
    write_note(entries, "odd", title="[/oops] [b]", symptom="\x1b]0;x\x07[red]plain")
    async with running(workspace, NotesScreen(workspace, "odd")) as pilot:
        await shows(pilot, r"\[red\]plain")
        await pilot.press("slash", *"advis")
        await shows(pilot, "1 of 2 notes")
        await shows(pilot, "OperationalError")
        assert "oops" not in screen_text(pilot.app)


async def test_deleting_takes_two_presses_and_can_be_undone(workspace, entries):
    path = write_note(entries)
    text = path.read_text()
    async with running(workspace, NotesScreen(workspace), size=TINY) as pilot:
        await shows(pilot, "1 note")
        await pilot.press("d")
        await says(pilot, "again to delete")
        assert path.exists()
        await pilot.press("d")
        await shows(pilot, "No notes yet")
        await pilot.press("u")
        await shows(pilot, "1 note")
    assert path.read_text() == text


async def test_an_edit_never_overwrites_a_change_made_meanwhile(workspace, entries, library):
    write_note(entries)
    async with running(workspace, NotesScreen(workspace)) as pilot:
        await shows(pilot, "1 note")
        await pilot.press("e")
        await shows(pilot, "No note like it")
        await pilot.press("end", "x", "ctrl+s")
        await shows(pilot, "over a leasex\n.*private")
        await pilot.press("e")
        await shows(pilot, "Fires on")
        write_note(entries, title="Pulled")
        await pilot.press("x", "ctrl+s")
        await says(pilot, "changed by something else")
    assert library.get("lease").title == "Pulled"


async def test_a_draft_is_checked_takes_its_cause_and_is_saved(workspace, draft, library):
    async with running(workspace, draft) as pilot:
        await shows(pilot, "Fires on its own error")
        await pilot.press(*"race", "escape")
        await says(pilot, "again discards")
        await pilot.press("ctrl+s")
        await hides(pilot, "Symptom")
    (note,) = library.notes()
    assert (note.cause, note.session) == ("race", "claude/s1")
    assert "SERIAL=1" in note.resolution


async def test_a_draft_can_update_its_near_duplicate(workspace, draft, entries, library):
    write_note(entries)
    async with running(workspace, draft) as pilot:
        await shows(pilot, "Migrations fight")
        await pilot.press("ctrl+t")
        await says(pilot, "Saved")
    (note,) = library.notes()
    assert "--serial" in note.resolution
    assert "SERIAL=1" in note.resolution


async def test_a_draft_comes_back_from_the_editor(workspace, draft, editor, monkeypatch):
    editor("## Cause\n", "## Cause\nFrom vi.\n")
    async with running(workspace, draft) as pilot:
        monkeypatch.setattr(pilot.app, "suspend", nullcontext)
        await pilot.press("ctrl+o")
        await until(pilot, lambda: "From vi." in screen_text(pilot.app))


async def test_a_long_title_and_the_public_mark_can_be_read(workspace, draft, library):
    async with running(workspace, draft) as pilot:
        await shows(pilot, r"(?s)Title *\n OperationalError.*\[ \] Public")
        await pilot.press("tab", "tab", "tab", "space")
        await shows(pilot, r"\[x\] Public")
        await pilot.press("ctrl+s")
        await says(pilot, "Saved")
    assert library.notes()[0].visibility == "public"
