"""The keys that lead from the main screen to the others, on the demo."""

import gc

import pytest

from cockpit.demo.stage import Stage
from cockpit.history.archive import Archive
from cockpit.history.catch_up import catch_up
from cockpit.widgets import demo as demo_app
from cockpit.widgets.app import CockpitApp
from support.agents import hook_says
from support.app import NARROW, NOW, WIDE, hides, running, says, shows, until
from support.transcripts import Claude


async def test_a_review_mark_lasts_until_it_is_dismissed(demo):
    async with running(demo, size=(50, 40)) as pilot:
        await shows(pilot, r"(?s)▌! shop.*web main +ended 3h · 2 to review")
        await pilot.press("down", "down", "s")
        await shows(pilot, "ERR_REQUIRE_ESM")
        await pilot.press("d")
        await shows(pilot, "1 to review")
        await pilot.press("escape")
        await shows(pilot, "ended 3h · 1 to review")
    async with running(demo, size=(50, 40)) as pilot:
        await shows(pilot, "ended 3h · 1 to review")


async def test_a_struggle_a_check_and_a_filler_each_open_their_turn(demo):
    async with running(demo, size=WIDE) as pilot:
        await shows(pilot, "f fix")
        await pilot.press("tab", "enter")
        await shows(pilot, r"▌.*pytest tests/test_checkout.py")
        await pilot.press("escape", "tab", "down", "enter")
        await shows(pilot, r"▌\$ ruff check shop")
        await pilot.press("escape", "tab", "down", "enter")
        await shows(pilot, r"▌.*docker compose logs pgbouncer")
        await hides(pilot, "What fills")


async def test_panes_below_the_fold_scroll_into_sight(demo):
    async with running(demo, size=(50, 20)) as pilot:
        await shows(pilot, "f fix")
        await pilot.press("shift+tab", *["down"] * 4)
        await shows(pilot, r"▌~2.7k +shop/shipping.py")
        await pilot.press("tab")
        await shows(pilot, "▌! shop")
        await pilot.press("pagedown", "pagedown")
        await shows(pilot, "What fills the context")


async def test_search_and_notes_open(demo):
    async with running(demo) as pilot:
        await shows(pilot, "f fix")
        await pilot.press("n")
        await shows(pilot, "PgBouncer in transaction mode")
        await pilot.press("escape", "/", *"반올림")
        await shows(pilot, "결제 금액 반올림 오류 수정")


async def test_the_demo_plays_itself_through_the_real_indexer(tmp_path, home, monkeypatch):
    monkeypatch.setattr(demo_app, "_STEP_SECONDS", 0.01)
    app = demo_app.DemoApp(Stage(tmp_path / "demo", NOW), lambda: NOW)
    async with app.run_test(size=NARROW) as pilot:
        await shows(pilot, r"(?s)STUCK 4x.*Apr \d+ in Codex")
        await pilot.press("f", "p")
        await shows(pilot, r"This error was fixed.* delivered")
        app.launch(["codex", "resume", "x"], str(home))
        await says(pilot, "Outside the demo, this would run codex resume x")
    assert not any(home.iterdir())
    assert not (tmp_path / "own").exists()


@pytest.mark.parametrize("size", [WIDE, (50, 50)])
async def test_with_room_search_stands_beside_the_live_meters(workspace, home, size):
    Claude(home).prompt("the zeppelin pool leaks").reply("Closed the rows.")
    talk = Claude(home, cwd="/work/docs", start=NOW).prompt("write").bash("ls", tokens=20_000)
    catch_up(workspace)
    async with running(workspace, size=size) as pilot:
        await shows(pilot, "10% roomy")
        await pilot.press("/", *"zeppel", "pagedown", "f9")
        talk.bash("ls", tokens=84_000)
        await shows(pilot, r"(?s)(?=.*42% filling)(?=.*/ zeppel ).*Closed the rows")
        await pilot.press("escape")
        await shows(pilot, r"(?s)▌● docs.*Bash 2")


async def test_a_subagent_that_is_stuck_shows_by_name_and_opens_its_transcript(workspace, home):
    talk = Claude(home, start=NOW - 20).prompt("go").call("Agent", {"prompt": "audit"}, None)
    audit = talk.subagent().prompt("audit")
    for _ in range(6):
        audit.bash("pytest", "KeyError: 'sku'", failed=True)
    catch_up(workspace)
    async with running(workspace) as pilot:
        await shows(pilot, r"(?s)! shop +STUCK 6x.*audit: STUCK 6x KeyError.*└ audit +STUCK 6x")
        await pilot.press("tab", "enter")
        await shows(pilot, r"(?s)subagent of go.*KeyError")


async def test_an_ended_session_is_continued_from_the_list(workspace, home, monkeypatch):
    launched = []
    monkeypatch.setattr(CockpitApp, "launch", lambda _, command, cwd: launched.append(command))
    monkeypatch.setattr("shutil.which", lambda name, **_: name)
    hook_says(workspace, talk := Claude(home, cwd=home).prompt("go").reply("ok"), ended=NOW)
    catch_up(workspace)
    async with running(workspace) as pilot:
        await shows(pilot, "ended")
        await pilot.press("r")
        await until(pilot, lambda: launched)
    assert launched == [["claude", "--resume", talk.id]]


@pytest.mark.parametrize("size", [NARROW, WIDE])
async def test_closed_screens_are_freed(workspace, home, size):
    def archives():
        gc.collect()
        return sum(isinstance(thing, Archive) for thing in gc.get_objects())

    Claude(home).prompt("go").reply("All is well.")
    catch_up(workspace)
    async with running(workspace, size=size) as pilot:
        await shows(pilot, "Activity")
        before = archives()
        for key, sign in (("o", "p tell"), ("/", "Recent"), ("e", "No lessons")) * 4:
            await pilot.press(key)
            await shows(pilot, sign)
            await pilot.press("escape")
        await shows(pilot, "Activity")
        assert archives() <= before + 5  # of 16; the last few screens are still at hand
