import time

import pytest

from cockpit.notes.library import Library
from cockpit.notes.writing import Contents
from cockpit.state.sessions import EditedState, read_state
from cockpit.widgets.review import asking
from cockpit.widgets.review.screen import ReviewScreen
from support.app import running, says, shows, until
from support.transcripts import Claude

ERROR = "E   OSError: cannot load library 'libvips.so.42'"


@pytest.fixture
def solved(home, workspace, monkeypatch):
    monkeypatch.setattr(asking, "_LOOK_SECONDS", 0.05)
    one = Claude(home, start=time.time() - 420).prompt("Make the tests pass")
    for number in range(6):
        one.wait(60).bash("pytest", ERROR, failed=True).edit("a.py", f"{number}", f"{number + 1}")
    one.bash("pytest", "3 passed")
    with EditedState(workspace.paths.state, one.id) as state:
        state.agent, state.transcript, state.cwd = "claude", str(one.path), one.cwd
        state.started = state.updated = time.time()
    return one


def write_note(workspace, session, evidence=""):
    parts = {"symptom": ERROR, "resolution": "Install it", "evidence": evidence}
    Library(workspace).add(Contents(title="pyvips needs libvips", session=session, **parts))


async def test_the_agent_is_asked_and_keeping_its_note_settles_the_problem(workspace, solved):
    screen = ReviewScreen(workspace, "claude", solved.id)
    async with running(workspace, screen, now=time.time()) as pilot:
        await shows(pilot, "1 to review")
        await until(pilot, lambda: pilot.app.snapshot.sessions)
        await pilot.press("w")
        await says(pilot, "Queued")
        (message,) = read_state(workspace.paths.state, solved.id).messages
        assert "record_note" in message["text"]
        assert "libvips.so.42" in message["text"]
        write_note(workspace, None, message["text"].split("`")[3])
        await shows(pilot, r"(?s)keeps.*discards.*pyvips needs libvips.*✓")
        await pilot.press("ctrl+s")
        await shows(pilot, "All reviewed")
    assert len(Library(workspace).notes()) == 1


async def test_a_note_written_meanwhile_can_be_discarded(workspace, solved):
    write_note(workspace, f"claude/{solved.id}")
    async with running(workspace, ReviewScreen(workspace, "claude", solved.id)) as pilot:
        await says(pilot, "The agent wrote a note")
        await pilot.press("w")
        await shows(pilot, "pyvips needs libvips")
        await pilot.press("ctrl+r")
        await shows(pilot, "1 to review")
    assert Library(workspace).notes() == []
