import json
import random
import time
from datetime import date, datetime

import pytest

from cockpit.analysis.tally import Tally
from cockpit.analysis.timesheet import Timesheet, Use, united, without
from cockpit.history import chart, figures, overview
from cockpit.history.archive import Archive
from cockpit.hook.session import record
from cockpit.model import Call, Prompt, Reply, Result, TurnEnd, Usage
from cockpit.parsers.hooks import Occasion
from cockpit.search.dates import period
from cockpit.state.sessions import EditedState
from cockpit.widgets.overview import OverviewScreen
from support.app import running, shows
from support.transcripts import Claude

NOON = datetime(2026, 4, 14, 12).timestamp()  # a Tuesday


@pytest.fixture
def stats(cockpit):
    return lambda *flags: json.loads(cockpit("stats", "--json", *flags).stdout)


def sheet_of(*events):
    sheet, tally = Timesheet(), Tally()
    for event in events:
        sheet.add(event, tally)
        tally.add(event)
    return sheet


def struggling(home, start=NOON, **more):
    one = Claude(home, start=start, **more).prompt("Make the tests pass")
    for number in range(6):
        one.wait(60).bash("pytest", "E   KeyError: 'vat_rate'\n1 failed", failed=True)
        one.edit("tax.py", f"rate = {number}", f"rate = {number + 1}")
    return one.bash("pytest", "3 passed").reply("Fixed.")


def test_time_is_work_a_wait_or_a_break():
    sheet = sheet_of(
        Prompt("go", time=1000),
        Call("a", "Edit", "edit", time=1010),
        Result("a", time=1070),  # it asked for leave
        Call("b", "Bash", "shell", time=1080),
        Result("b", time=1500),
        TurnEnd(time=1510),
        Prompt("more", time=1600),
        TurnEnd(time=1620),
        Prompt("back from lunch", time=9000),
        TurnEnd(time=9010, exited=True),
        Prompt("resumed", time=9100),
        Reply("done", time=9105),
    )
    assert sheet.waited == [(1010, 1070), (1510, 1600)]
    assert sheet.worked == [(1000, 1010), (1070, 1510), (1600, 1620), (9000, 9010), (9100, 9105)]


def test_a_corrected_request_counts_once_and_only_a_reported_cost_shows():
    (slot,) = sheet_of(
        Usage(100, output=1, model="m", id="r", time=1000),
        Usage(100, output=9, model="m", id="r", time=1001),
        Usage(50, output=2, model="paid", cost=0.25, time=1002),
        Usage(7000, model="m", estimated=True, time=1003),
    ).slots.values()
    assert slot.models == {"m": Use(100, 9), "paid": Use(50, 2, 0.25)}
    free, paid = ({"x": overview.Group(use=use)} for use in slot.models.values())
    assert "COST" not in chart.usage_table("model", free)[0]
    assert chart.usage_table("model", paid)[1][-1] == "$0.25"


def test_spans_subtract_as_sets_do():
    dice = random.Random(1)

    def some():
        return united((at := dice.randrange(40), at + dice.randrange(1, 9)) for _ in range(4))

    def points(spans):
        return [point for start, end in spans for point in range(start, end)]

    for spans, holes in ((some(), some()) for _ in range(300)):
        assert points(without(spans, holes)) == sorted({*points(spans)} - {*points(holes)})


def test_a_period_cuts_a_session_at_midnight(home, stats):
    one = Claude(home, start=NOON + 12 * 3600 - 100).prompt("Go").bash("ls")
    one.wait(200).read("a.py").reply("Done.")
    whole, late = stats(), stats("--since", "2026-04-15")
    assert whole["days"]["2026-04-14"]["worked"] == pytest.approx(100, abs=15)
    assert late["days"] == {"2026-04-15": whole["days"]["2026-04-15"]}
    assert (late["tool_kinds"], late["tools"]) == ({"read": 1}, {"Bash": 1, "Read": 1})


def test_reading_in_pieces_equals_reading_at_once(home, cockpit, stats):
    one = struggling(home)
    stats()
    one.wait(90).prompt("And the docs").bash("make docs").reply("Built.")
    pieces = stats()
    cockpit("index", "--rebuild")
    assert stats() == pieces
    assert pieces["seconds"]["waited"] >= 90


def test_what_a_fork_inherited_counts_once(home, stats):
    one = struggling(home)
    alone = stats()
    fork = Claude(home, start=NOON + 9000).raw(one.path.read_text("utf-8"))
    fork.tip = one.tip
    fork.prompt("Something else")
    both = stats()
    assert both["usage"]["agents"]["claude"] == alone["usage"]["agents"]["claude"] | {"sessions": 2}
    for name in ("seconds", "tool_kinds", "costliest"):
        assert both[name] == alone[name]
    assert 250 < alone["seconds"]["struggled"] <= alone["seconds"]["worked"]


def test_a_wait_that_the_hook_saw_is_no_estimate_and_outlasts_its_state(home, workspace, stats):
    one = Claude(home, start=NOON).prompt("Deploy").wait(200).bash("make deploy").reply("Done.")
    one.wait(400).prompt("Thanks")
    guessed = stats()["seconds"]
    assert guessed["waited"] == guessed["estimated"] >= 400
    steps = [("wait", 10, 0), ("call", 150, 40), ("stop", 300, 0), ("prompt", 600, 0)]
    with EditedState(workspace.paths.state, one.id) as state:
        for kind, after, ran in steps:
            record(state, Occasion("claude", one.id, kind=kind, seconds=ran), {}, NOON + after)
    one.reply("Welcome.")
    seen = stats()["seconds"]
    assert (seen["waited"], seen["estimated"]) == (100 + 300, 0)
    assert seen["worked"] == pytest.approx(guessed["worked"] - 100, abs=15)
    with EditedState(workspace.paths.state, one.id) as state:
        state.waits = []
    one.reply("Bye.")
    assert stats()["seconds"]["waited"] == 400


def test_struggles_are_found_once_for_each_change(home, cockpit, stats, configure, monkeypatch):
    one = struggling(home, time.time() - 3600)
    cockpit("index", "--figures")
    runs, work_out = [], figures._work_out
    monkeypatch.setattr(figures, "_work_out", lambda *x: runs.append(1) or work_out(*x))
    assert (len(stats()["costliest"]), runs) == (1, [])
    one.prompt("More")
    assert (len(stats()["costliest"]), len(stats()["costliest"]), runs) == (1, 1, [1])
    configure("[struggle]\nfailure_loop = 0\nedit_churn = 0\nfailures_in_a_row = 0\nrerun = 0")
    assert stats()["costliest"] == []


def test_what_is_excluded_or_forgotten_is_gone(home, workspace, cockpit, stats, configure):
    one = struggling(home, cwd="/work/secret")
    assert "vat_rate" in cockpit("stats").stdout
    configure('[history]\nexclude = ["secret"]')
    assert (stats()["days"], stats()["costliest"]) == ({}, [])
    cockpit("forget", one.id, "--yes")
    assert Archive(workspace.paths).rows("SELECT * FROM figures") == []
    assert b"vat_rate" not in workspace.paths.archive.read_bytes()


@pytest.mark.parametrize(
    ("text", "first", "days"),
    [
        ("monday", 13, 1),
        ("Tue", 14, 1),
        ("last tuesday", 7, 1),
        ("수요일", 8, 1),
        ("last week", 6, 7),
        ("지난주", 6, 7),
        ("this-week", 13, 7),
        ("this month", 1, 30),
    ],
)
def test_weeks_and_their_days_are_dates(text, first, days):
    start, end = map(datetime.fromtimestamp, period(text, NOON))
    assert (start, (end - start).days) == (datetime(2026, 4, first), days)


def test_a_long_period_is_charted_by_week_and_idle_rows_fold():
    days = {
        date(2026, 4, 14): overview.Time(7200, 60, 1800, 9),
        date(2026, 6, 2): overview.Time(60),
    }
    assert chart.chart(days, 50)[1:] == [
        "wk Apr 13  ██████████████▚░░░░  2.0h     1m   ~30m",
        "    ⋮",
        "wk Jun 01  ▏                      1m      -      -",
    ]


async def test_the_screen_fits_a_side_pane_and_opens_the_evidence(home, workspace, cockpit):
    struggling(home, cwd="/work/shop")
    cockpit("index")
    screen = OverviewScreen(workspace, "/work/other")
    async with running(workspace, screen, size=(50, 30), now=NOON + 3600) as pilot:
        await shows(pilot, r"(?s)Tue Apr 14 █*▚+.*m .*claude.*Costliest.*vat_rate")
        await pilot.press("enter")
        await shows(pilot, "1 to review")
        await pilot.press("escape", "g")
        await shows(pilot, r"(?s)7 days · other.*No session")
