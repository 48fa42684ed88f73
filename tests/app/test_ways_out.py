"""The keys that lead from the main screen to the others, on the demo."""

from cockpit.demo.stage import Stage
from cockpit.widgets import demo as demo_app
from support.app import NARROW, NOW, WIDE, hides, running, says, shows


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
        await shows(pilot, r"(?s)STUCK 4x.*fixed Apr \d+ in Codex")
        app.launch(["codex", "resume", "x"], str(home))
        await says(pilot, "Outside the demo, this would run codex resume x")
    assert not any(home.iterdir())
    assert not (tmp_path / "own").exists()
