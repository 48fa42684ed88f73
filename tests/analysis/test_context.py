import json

import pytest

from cockpit.analysis.context import Reported
from cockpit.analysis.tally import Tally
from cockpit.model import Call, Compaction, Prompt, Result, Usage

NEW, OLD = "claude-opus-5-6", "claude-opus-4-6"


def measure(workspace, usage, agent="claude", reported=None):
    return workspace.context(agent, usage, "", reported)


def tally(*events):
    counts = Tally()
    for event in events:
        counts.add(event)
    return counts


@pytest.mark.parametrize(
    ("model", "settings", "window", "compacts_at"),
    [
        (NEW, {}, 400_000, 367_000),
        (NEW, {"env": {"CLAUDE_AUTOCOMPACT_PCT_OVERRIDE": "50"}}, 1_000_000, 490_000),
        (NEW, {"autoCompactWindow": 200_000}, 200_000, 167_000),
        (
            NEW,
            {"autoCompactWindow": 200_000, "modelSettings": {NEW: {"autoCompactWindow": 10**6}}},
            10**6,
            967_000,
        ),
        (OLD, {}, 200_000, 167_000),
        (OLD, {"env": {"CLAUDE_AUTOCOMPACT_PCT_OVERRIDE": "50"}}, 200_000, 90_000),
        ("claude-sonnet-4-5-20250929", {}, 200_000, None),
    ],
)
def test_claude_codes_window_and_compaction_point(
    home, workspace, model, settings, window, compacts_at
):
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_text(json.dumps(settings))
    context = measure(workspace, Usage(80_000, model=model))
    assert (context.window, context.compacts_at) == (window, compacts_at)
    assert context.estimated == ("autoCompactWindow" not in settings)


def test_usage_disproves_a_guess(workspace):
    assert measure(workspace, Usage(250_000, model=OLD)).window > 250_000


def test_the_agents_own_display_confirms_or_corrects_a_guess(workspace):
    usage = Usage(100_000, model=NEW)
    confirmed = measure(workspace, usage, reported=Reported(1_000_000, 100_000, 25))
    corrected = measure(workspace, usage, reported=Reported(1_000_000, 100_000, 33))
    assert (confirmed.window, confirmed.estimated) == (400_000, False)
    assert (corrected.window, corrected.percent) == (300_000, 33)


def test_codex_leaves_its_fixed_prompt_out(workspace):
    context = measure(workspace, Usage(61_200, 258_400), "codex")
    assert (context.percent, context.zone, context.estimated) == (20, "peak", False)


def test_zones_in_percent_and_in_tokens(workspace, configure):
    sizes = (48_000, 50_000, 144_000, 146_000)
    zones = [measure(workspace, Usage(tokens, model=OLD)).zone for tokens in sizes]
    assert zones == ["peak", "declining", "declining", "collapse"]
    chosen = configure('[context]\ndeclining = "50k"\ncollapse = 147000\nwindows.claude = 1000000')
    context = measure(chosen, Usage(147_000, model=OLD))
    assert (context.percent, context.zone, context.estimated) == (15, "collapse", False)


def test_after_a_compaction_the_context_is_an_estimate_or_unknown():
    assert tally(Usage(150_000), Compaction(tokens_after=4000)).usage == Usage(4000, estimated=True)
    assert tally(Usage(150_000), Compaction()).usage is None


def test_subagents_count_apart():
    counts = tally(
        Usage(1000),
        *(Call("1", "Bash", subagent="a"), Result("1", "failed", subagent="a")),
        Usage(9000, subagent="a"),
    )
    assert (counts.usage.tokens, counts.main.total.calls, counts.calls_since_compact) == (
        1000,
        0,
        0,
    )
    assert counts.subagents.total.failed == 1


def test_a_break_is_not_work_and_a_greeting_is_no_title():
    counts = tally(
        Prompt("hi", time=100), Prompt("fix the cart", time=160), Prompt("x" * 30, time=9000)
    )
    assert (counts.active_seconds, counts.first_prompt) == (60, "fix the cart")


def test_a_hundred_parallel_calls_all_get_their_results():
    ids = list(map(str, range(100)))
    counts = tally(*(Call(one, "Read") for one in ids), *(Result(one, "failed") for one in ids))
    assert (counts.main.total.failed, counts.calls_since_compact) == (100, 100)


@pytest.mark.parametrize(
    ("agent", "tokens", "window"), [("claude", 380_000, 400_000), ("codex", 205_000, 205_000)]
)
def test_the_window_is_never_smaller_than_the_tokens_in_it(workspace, agent, tokens, window):
    reported = Reported(200_000, tokens, 100)
    context = workspace.context(agent, Usage(tokens, model="claude-sonnet-5"), "", reported)
    assert context.window == window
