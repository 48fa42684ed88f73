import sys

import pytest

from cockpit.analysis.context import Reported
from cockpit.hook.statusline import status_line
from cockpit.state.sessions import State


def reading(tokens, percent):
    usage = {"input_tokens": 10, "cache_read_input_tokens": tokens - 10}
    return {"current_usage": usage, "used_percentage": percent, "context_window_size": 1_000_000}


def test_it_shows_and_records_the_agents_own_figure(hook):
    hook.set(calls=52)
    assert hook.status(**reading(100_000, 25)) == "███░░░░░░░ 25% filling · 52 calls"
    assert hook.state.reported == Reported(1_000_000, 100_000, 25)


def test_after_a_compaction_the_context_is_unknown_and_the_last_reading_stays(hook):
    hook.status(**reading(100_000, 25))
    assert hook.status(current_usage=None, used_percentage=0) == "context unknown · 0 calls"
    assert hook.state.reported.percent == 25


def test_zones_and_language_follow_the_settings(hook, configure):
    configure('language = "ko"\n[context]\ndeclining = "50k"\ncollapse = "147k"')
    hook.start()
    assert hook.status(**reading(148_000, 37)) == "████░░░░░░ 37% 빠듯 · 호출 0회"


@pytest.mark.parametrize(("percent", "zone"), [(24, "roomy"), (72, "filling"), (73, "crowded")])
def test_a_zone_has_a_word_as_well_as_a_colour(percent, zone):
    line = status_line(State(), 1, percent)
    assert f"{percent}% {zone}" in line
    assert "\x1b[" in line


def test_a_new_zone_has_the_next_call_look_for_advice(hook):
    hook.status(**reading(284_000, 71))
    hook.set(digested=1.0)
    hook.status(**reading(288_000, 72))
    assert hook.state.digested == 1
    hook.status(**reading(292_000, 73))
    assert hook.state.digested is None


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_a_wrapped_line_gets_the_same_input_and_comes_first(hook):
    ours = "context unknown · 0 calls"
    assert hook.status("--wrap", "grep -o 'session_id'") == f"session_id\n{ours}"
    assert hook.status("--wrap", "exit 3") == ours
