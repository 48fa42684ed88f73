from hypothesis import given
from hypothesis import strategies as st

from cockpit.analysis.context import Context
from cockpit.analysis.trend import Forecast, Point, Trend, resample
from cockpit.model import Compaction, Usage


def trend_of(*events):
    trend = Trend()
    for event in events:
        trend.add(Usage(event) if isinstance(event, int) else event)
    return trend


def context(tokens, zone="declining"):
    return Context(tokens, 200_000, tokens // 2000, zone, False, 50_000, 146_000, 167_000)


def test_turns_are_counted_to_the_next_level_at_the_present_rate():
    trend = trend_of(131_000, 133_500, 136_000)
    assert trend.forecast(context(136_000)) == Forecast(4, 146_000)
    assert trend.forecast(context(150_000, "collapse")) == Forecast(7, 167_000)


def test_a_flat_or_freshly_compacted_context_has_no_forecast():
    assert trend_of(9000, 9000, 9000).forecast(context(9000)) is None
    assert trend_of(10, 20, 90_000, Compaction(), 9000).forecast(context(9000)) is None


def test_a_corrected_reading_is_one_turn_and_a_subagents_is_none():
    trend = trend_of(Usage(5, id="a"), Usage(7, id="a"), Usage(99, subagent="s"))
    assert trend.points == [Point(7)]


def test_a_long_session_keeps_its_compactions_in_bounded_space():
    points = trend_of(*range(1, 4000), Compaction(), *range(1, 4000)).points
    assert len(points) <= 256
    assert points[-1].tokens == 3999
    (marked,) = [at for at, point in enumerate(points) if point.after_compaction]
    assert 0.4 < marked / len(points) < 0.6


@given(
    st.lists(st.builds(Point, st.integers(0, 99), st.booleans()), min_size=1), st.integers(1, 60)
)
def test_resampling_keeps_the_latest_reading_and_any_compaction(points, count):
    sampled = resample(points, count)
    assert (len(sampled), sampled[-1].tokens) == (count, points[-1].tokens)
    assert any(p.after_compaction for p in sampled) == any(p.after_compaction for p in points)
