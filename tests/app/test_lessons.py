from cockpit.demo.history import POOL_ERROR
from cockpit.history.fixes import known_fixes
from cockpit.widgets.lessons import LessonsScreen
from support.app import hides, running, says, shows


async def test_a_lesson_is_reworded_accepted_after_its_diff_and_undone(demo):
    file = demo.places.home / "api/CLAUDE.md"
    before = file.read_text()
    async with running(demo, LessonsScreen(demo, "/no/lessons/here")) as pilot:
        await shows(pilot, r"(?s)`pytest` fails here.*new · 4 failures in 4 sessions")
        await pilot.press("e", "ctrl+u", *"Use uv", "enter")
        await shows(pilot, "• Use uv")
        await pilot.press("a")
        await shows(pilot, r"\+- Use uv")
        assert file.read_text() == before
        await pilot.press("enter")
        await shows(pilot, "in CLAUDE.md since")
        assert "\n- Use uv\n" in file.read_text()
        await pilot.press("u")
        await shows(pilot, "-- Use uv")
        await pilot.press("enter")
        await shows(pilot, "• Use uv")
        assert file.read_text() == before
        await pilot.press("tab", "enter")
        await shows(pilot, r"(?s)Drop API v1.*No module named")


async def test_without_lessons_the_screen_says_so(workspace):
    async with running(workspace) as pilot:
        await pilot.press("e")
        await shows(pilot, "No lessons")


async def test_one_key_marks_a_fix_wrong(demo):
    async with running(demo, size=(120, 40)) as pilot:
        await shows(pilot, "f show fix")
        await pilot.press("f", "x")
        await says(pilot, "Marked as wrong")
        await hides(pilot, "show fix")
    assert known_fixes(demo.paths, POOL_ERROR) == []
