import pytest

from cockpit.history.catch_up import catch_up
from cockpit.widgets.review.screen import ReviewScreen
from support.app import (
    NARROW,
    TINY,
    WIDE,
    hides,
    make_app,
    running,
    says,
    screen_text,
    settled,
    shows,
    until,
)
from support.transcripts import Claude


@pytest.fixture
def screen(workspace, session):
    return lambda: ReviewScreen(workspace, "claude", session.id)


@pytest.mark.parametrize("size", [NARROW, WIDE], ids=["narrow", "wide"])
def test_looks(snap_compare, workspace, screen, size):
    opened = settled(r"conn\.release", screen())
    assert snap_compare(make_app(workspace), terminal_size=size, run_before=opened)


async def test_dismiss_moves_on_outlasts_the_app_and_can_be_undone(workspace, screen):
    async with running(workspace, screen()) as pilot:
        await shows(pilot, "2 to review")
        await pilot.press("ㅇ")
        await shows(pilot, r"(?s)1 to review.*dismissed.*아직도")
    async with running(workspace, screen()) as pilot:
        await shows(pilot, "1 to review")
        await pilot.press("d", "u", "u")
        await shows(pilot, r"(?s)2 to review.*conn\.release")
        await hides(pilot, "u undo")
        await pilot.press("a")
        await shows(pilot, "All reviewed")


async def test_a_dismissal_that_cannot_be_saved_says_so(workspace, screen):
    workspace.paths.data.mkdir(exist_ok=True)
    (workspace.paths.data / "reviews").write_text("in the way")
    async with running(workspace, screen()) as pilot:
        await shows(pilot, "2 to review")
        await pilot.press("d")
        await says(pilot, "Not saved")
        assert "2 to review" in screen_text(pilot.app)


@pytest.mark.parametrize(("key", "opens"), [("enter", "TranscriptScreen"), ("t", "DraftScreen")])
async def test_a_problem_leads_to_its_turn_and_to_a_note(workspace, screen, key, opens):
    catch_up(workspace)
    async with running(workspace, screen()) as pilot:
        await shows(pilot, "2 to review")
        await pilot.press(key)
        await until(pilot, lambda: type(pilot.app.screen).__name__ == opens)
        await shows(pilot, "pool exhausted")


async def test_saving_a_draft_settles_its_problem_and_leaving_it_does_not(workspace, screen):
    async with running(workspace, screen()) as pilot:
        for key, left in (("escape", "2 to review"), ("ctrl+s", "1 to review")):
            await shows(pilot, "2 to review")
            await pilot.press("t")
            await shows(pilot, "pytest fails with RuntimeError")
            await pilot.press(key)
            await shows(pilot, left)


async def test_a_tiny_terminal_can_page_to_the_fix(workspace, screen):
    async with running(workspace, screen(), size=TINY) as pilot:
        await shows(pilot, "resolved")
        seen = ""
        for _ in range(5):
            await pilot.press("space")
            seen += screen_text(pilot.app)
        assert "+conn.release()" in seen


async def test_a_clean_session_asks_for_nothing_and_a_lost_one_says_so(workspace, home):
    clean = Claude(home).prompt("Hello").reply("Hi")
    async with running(workspace, ReviewScreen(workspace, "claude", clean.id)) as pilot:
        await shows(pilot, "Nothing to review")
        await pilot.press("d", "t", "enter", "j")
        assert "dismiss" not in screen_text(pilot.app)
        await pilot.app.push_screen(ReviewScreen(workspace, "claude", "gone"))
        await shows(pilot, "No review: this session has no transcript")
