import re

import pytest

from cockpit.history.background import IndexStatus
from cockpit.live.monitor import Monitor
from support.agents import hook_says
from support.app import NOW, TINY, WIDE, hides, running, says, screen_text, shows
from support.stores import FIXTURES
from support.transcripts import Claude


@pytest.fixture
def talk(home):
    return Claude(home, start=NOW - 60).prompt("fix the tests").bash("ls", tokens=84_000)


async def test_with_no_history_it_says_where_it_looked_until_a_session_starts(workspace, home):
    async with running(workspace) as pilot:
        await shows(pilot, r"(?s)cockpit demo.*Nothing found of claude, codex")
        await pilot.press("c", "s", "f", "o", "enter", "down", "tab")
        Claude(home).prompt("the first one")
        await shows(pilot, r"(?s)the first one.*Unknown until the next reply")
        assert "0%" not in screen_text(pilot.app)


async def test_the_meter_and_struggle_follow_the_transcript(workspace, talk):
    async with running(workspace) as pilot:
        await shows(pilot, r"~42% filling  84k / 200k")
        for _ in range(4):
            talk.bash("pytest -x", "KeyError: 'sku'", failed=True, tokens=152_000)
        await shows(pilot, r"(?s)76% crowded.*not now.*STUCK 4x KeyError.*Bash 5 \(4 failed\)")
        talk.bash("pytest -x", "1 passed")
        await hides(pilot, "STUCK")
        await shows(pilot, "Good moment: tests just passed")
        talk.compact(4000)
        await shows(pilot, r"(?s)~2% roomy.*▲.*0 calls since compact")


async def test_failures_that_an_agent_does_not_record_are_unknown(workspace, home):
    FIXTURES["cursor"].write(home)
    async with running(workspace) as pilot:
        await shows(pilot, "Failures unknown")


async def test_a_state_file_alone_changes_a_pane(workspace, talk):
    async with running(workspace) as pilot:
        await shows(pilot, "shop +working")
        hook_says(workspace, talk, waiting=talk.time, team="core")
        await shows(pilot, r"(?s)@core · 1 call\n▌! shop +permission")
        hook_says(workspace, talk, waiting=None, ended=NOW)
        await shows(pilot, "shop +ended")


async def test_a_transcript_may_be_rewritten_moved_and_deleted_while_shown(workspace, home, talk):
    async with running(workspace) as pilot:
        await shows(pilot, "42%")
        talk.path.write_text("")
        await shows(pilot, r"(?s)cannot be read \(it is empty.*42%")
        again = Claude(home, talk.id, start=NOW - 60).prompt("again").read("/a", tokens=20_000)
        await shows(pilot, r"(?s)10% roomy.*\n Read 1\n")

        (moved := talk.path.parent.with_name("moved")).mkdir()
        again.path = again.path.rename(moved / again.path.name)
        again.read("/b", tokens=40_000)
        await shows(pilot, r"(?s)20% roomy.*\n Read 2\n")
        assert len(pilot.app.snapshot.sessions) == 1
        assert "gone" not in screen_text(pilot.app)

        again.path.unlink()
        await shows(pilot, r"(?s)The transcript is gone.*20% roomy")


async def test_markup_in_a_transcript_stays_text(workspace, home):
    talk = Claude(home, cwd="/work/[b]x", start=NOW).prompt("fix [/b] the \x1b[31mtests [x")
    for _ in range(4):
        talk.bash("make [/]", "KeyError: [/oops] $error", failed=True)
    async with running(workspace, size=WIDE) as pilot:
        await shows(pilot, r"(?s)\[b\]x.*fix \[/b\] the tests \[x.*\[/oops\] \$error")


async def test_the_selection_and_the_rows_stay_when_a_state_changes(workspace, home, talk):
    other = Claude(home, cwd="/work/docs", start=NOW - 90).prompt("write").reply("ok", 24_000)
    async with running(workspace) as pilot:
        await shows(pilot, "▌● shop")
        await pilot.press("up")
        await shows(pilot, r"(?s)▌○ docs.*12% roomy")
        hook_says(workspace, other, waiting=NOW)
        await shows(pilot, r"(?s)▌! docs.*● shop.*12% roomy")


@pytest.mark.parametrize("count", [8, 16])
async def test_no_row_of_a_crowded_list_moves_when_a_session_waits(workspace, home, count):
    def rows():
        lines = screen_text(pilot.app).splitlines()
        return {line[3:6]: at for at, line in enumerate(lines) if re.match(r".[●!] p\d\d ", line)}

    talks = [Claude(home, cwd=f"/work/p{n:02}", start=NOW - 20 - n) for n in range(count)]
    for talk in talks:
        talk.prompt("go").call("Bash", {"command": f"make {talk.cwd[-3:]}"}, None)
    async with running(workspace) as pilot:
        await shows(pilot, rf"(?s){count} running.*▌● p00")
        before = rows()
        for talk in talks[1:6]:
            hook_says(workspace, talk, waiting=talk.time)
        await shows(pilot, r"(?s)5 need you.*p01: make p01")
        assert rows() == before
        await pilot.press(*"wwwww")
        await shows(pilot, "p05: make p05")
        assert rows() == before


async def test_titles_that_stand_for_names_get_the_room_that_is_left(workspace, home):
    for name in ("checkout", "invoices"):
        Claude(home, start=NOW).prompt(f"Look carefully at the failing {name}")
    async with running(workspace, size=(80, 24)) as pilot:
        await shows(pilot, "shop Look carefully at the failing checkout +working")


async def test_an_ended_session_offers_what_can_still_be_done(workspace, talk):
    hook_says(workspace, talk, ended=NOW)
    async with running(workspace) as pilot:
        await shows(pilot, "/ search  s review  r resume")
        await pilot.press("t")
        await says(pilot, "This session has ended. r continues it")


async def test_a_message_names_a_session_briefly(workspace, home):
    for name in ("one", "two"):
        Claude(home, start=NOW).prompt(f"{name} long request " * 9)
    async with running(workspace) as pilot:
        await shows(pilot, "2 running")
        await pilot.press("t")
        await shows(pilot, r"Tell shop \w+ long request.*…\n")


async def test_each_row_says_what_it_wants_and_one_key_visits_them(workspace, home):
    def start(branch):
        return Claude(home, start=NOW - 60, gitBranch=branch).prompt("go").wait(len(branch))

    asking = start("fix/expiry").call("Bash", {"command": "kubectl rollout"}, None)
    hook_says(workspace, asking, waiting=asking.time)
    error = {"model": "<synthetic>", "content": [{"type": "text", "text": "No credit left"}]}
    start("chore/deps").row("assistant", message=error, isApiErrorMessage=True)
    start("feat/cart").reply("A long story. " * 9 + "Staging is green. Deploy to Seoul too?")
    start("the/latest/of/all").bash("make")
    async with running(workspace) as pilot:
        await shows(pilot, r"! shop fix/expiry +permission.*\n +kubectl rollout")
        await shows(pilot, r"! shop chore/deps +stopped.*\n +No credit left")
        await shows(pilot, r"✓ shop feat/cart +finished.*\n +Staging is green. Deploy to Seoul too")
        await shows(pilot, "▌● shop the/latest")
        visited = set()
        for _ in range(2):
            await pilot.press("w")
            visited.add(pilot.app.screen.session.branch)
        assert visited == {"fix/expiry", "chore/deps"}


async def test_a_finished_mark_goes_with_a_look_and_returns_with_the_next_reply(workspace, talk):
    talk.reply("Done.")
    async with running(workspace) as pilot:
        await shows(pilot, "✓ shop +finished")
        await pilot.press("w")
        await shows(pilot, "○ shop +idle")
    async with running(workspace) as pilot:
        await shows(pilot, "○ shop +idle")
        talk.prompt("more").reply("Done again.")
        await shows(pilot, "✓ shop +finished")
        talk.prompt("clean up").reject("rm -r logs").prompt("[Request interrupted by user]")
        await shows(pilot, r"○ shop +idle.*\n. +stopped at rm -r logs")


async def test_the_last_reply_keeps_its_lines(workspace, talk):
    talk.reply("## Done\n- **one**\n- two")
    async with running(workspace) as pilot:
        await shows(pilot, "‹ Done\n   - one\n   - two")


async def test_names_that_differ_only_where_they_are_cut_are_still_told_apart(workspace, home):
    for name in ("one1", "two2"):
        Claude(home, name, start=NOW).prompt(f"Please look carefully at the failing {name} test")
    async with running(workspace) as pilot:
        await shows(pilot, r"(?s)shop Please.*one1 +working.*shop Please.*two2 +working")


async def test_every_session_of_a_long_list_can_be_reached(workspace, home):
    for number in range(9):
        Claude(home, cwd=f"/work/p{number}", start=NOW - 20 - number).prompt("go")
    async with running(workspace, size=TINY) as pilot:
        await shows(pilot, "▌● p0")
        await pilot.press(*["j"] * 9)
        await shows(pilot, "▌● p8")


async def test_any_size_keeps_the_figures_in_sight(demo):
    async with running(demo) as pilot:
        for size in (TINY, (36, 14), (50, 16), (80, 24), (100, 12), (200, 60), (50, 30)):
            await pilot.resize_terminal(*size)
            await shows(pilot, r"(?s)Sessions.*58% filling.*STUCK 4x Dup.*\? help")


async def test_indexing_shows_its_progress_and_its_failure(workspace, talk):
    async with running(workspace) as pilot:
        pilot.app.index_status = IndexStatus(running=True, share=0.4)
        await shows(pilot, r"(?s)42%.*Search ━+─+ indexing 40%")
        pilot.app.index_status = IndexStatus(error="the disk is full")
        await shows(pilot, r"(?s)cockpit doctor.*the disk is\s+full")


async def test_a_fault_while_polling_is_shown_and_stops_nothing(workspace, talk, monkeypatch):
    async with running(workspace, size=WIDE) as pilot:
        await shows(pilot, "42%")
        monkeypatch.setattr(Monitor, "poll", lambda *_, **__: 1 / 0)
        await shows(pilot, r"(?s)42%.*ZeroDivisionError")
    assert "ZeroDivisionError" in (workspace.paths.logs / "app-fault.txt").read_text()
