import pytest

from cockpit.analysis.advice import due_advice
from cockpit.model import Compaction, Usage
from cockpit.settings import HygieneSettings
from support.events import Script

ERROR = "KeyError: 'sku'"


def follow(script):
    analysis = script.analysis()
    return analysis.tally, analysis.phase, analysis.context_usage


@pytest.fixture
def advice(workspace):
    def advise(script, **settings):
        analysis = script.analysis()
        context = workspace.context("claude", analysis.tally.usage or Usage(80_000, 200_000), "")
        return due_advice(analysis, context, HygieneSettings(**settings))

    return advise


def kinds(advice):
    return [piece.kind for piece in advice]


def worked(minutes):
    script = Script()
    for _ in range(minutes):
        script.wait(58).run("make")
    return script


def at(tokens):
    return Script().add(Usage(tokens, window=200_000))


@pytest.mark.parametrize(
    ("script", "wanted"),
    [
        (worked(29), []),
        (worked(30), ["work_time"]),
        (worked(45), ["session_time", "work_time"]),
        (worked(45).add(Compaction()), ["session_time"]),
        (worked(10).wait(3600).run("make"), []),
        (at(98_000), []),
        (at(100_000), ["context"]),
        (at(146_000), ["collapse"]),
        (Script().fail("pytest", ERROR, 4), ["struggle"]),
        (worked(45).look_around(15).edit("a.py").usage(18_000), []),
        (Script().fail("pytest", ERROR, 4).add(Compaction()), []),
        (Script().miss("/shop/a.py").miss("/shop/b.py"), []),
        (Script().look_around(15), []),
        (Script().look_around(15).edit("/shop/plan.md"), []),
        (Script().look_around(15).edit("/shop/a.py"), ["research"]),
        (Script().look_around(14).run("rg x").run("sed -i s/a/b/ a.py"), ["research"]),
        (Script().look_around(8).edit("/shop/a.py").look_around(8).edit("/shop/a.py"), []),
    ],
)
def test_each_piece_of_advice_has_its_threshold(advice, script, wanted):
    assert kinds(advice(script)) == wanted


def test_each_can_be_turned_off(advice):
    script = worked(45).look_around(15).edit("a.py").fail("pytest", ERROR, 4).usage(190_000)
    assert kinds(advice(script)) == [
        *("collapse", "struggle", "session_time", "work_time", "research")
    ]
    off = dict.fromkeys(("compact_minutes", "session_minutes", "research_calls"), 0)
    off |= {"advise_on_collapse": False, "advise_on_degradation": False}
    assert kinds(advice(script, **off)) == ["context"]
    assert advice(script, compact_context=0, **off) == []


def test_advice_never_says_now_in_the_middle_of_a_failure(advice):
    assert advice(at(160_000))[0].when == "now"
    assert advice(at(160_000).fail("pytest", ERROR))[0].when == "at_a_break"


def test_the_context_threshold_may_be_in_tokens(advice):
    assert kinds(advice(at(60_000), compact_context="60k")) == ["context"]


def test_advice_gives_its_reason_and_is_earned_anew_after_a_compaction(advice):
    (first,) = advice(at(110_000))
    assert first.text("en", "/compact") == (
        "The context is at 55%. Run /compact at the next natural break."
    )
    assert "/compress" in first.text("ko", "/compress")
    assert advice(at(120_000))[0].key == first.key
    assert advice(at(120_000).add(Compaction()).usage(120_000))[0].key != first.key


@pytest.mark.parametrize(
    ("script", "why"),
    [
        (Script().run("make"), None),
        (Script().run("make").reply(), "idle"),
        (Script().run("uv run pytest -q", "3 passed").run("git status"), "tests_passed"),
        (Script().run("ruff check tests", "All checks passed!"), None),
        (Script().run("npm run test:unit", "3 passed"), "tests_passed"),
        (Script().run("pytest", "3 passed").edit("a.py"), None),
        (Script().run("git add . && git commit -m done"), "committed"),
        (Script().fail("pytest", ERROR).edit("a.py").reply(), "failing"),
        (Script().run("pytest | tail", "1 failed"), "failing"),
        (Script().fail("grep zeppelin a.py"), None),
    ],
)
def test_the_moment_follows_the_latest_call_that_mattered(script, why):
    tally, phase, _ = follow(script)
    moment = phase.moment(tally, script.detector().episodes)
    assert (moment and moment.why) == why
    assert moment is None or moment.good == (why != "failing")


def test_large_results_and_rereads_fill_the_context_until_a_compaction():
    script = Script().run("make", "x" * 4000).run("make all", "x" * 8000).read("/shop/b.py")
    script.read("a.py").run("cat a.py", "pass").run("sed -n 1,9p a.py", "pass")
    filling = follow(script)[2]
    assert [(x.subject, x.tokens, x.position) for x in filling.largest] == [
        ("make all", 2000, 3),
        ("make", 1000, 1),
    ]
    assert [(x.subject, x.reads, x.position) for x in filling.reread] == [("a.py", 3, 11)]
    emptied = follow(script.add(Compaction()))[2]
    assert emptied.largest == emptied.reread == []
