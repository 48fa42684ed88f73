import pytest

from cockpit.model import Interrupt, TurnEnd
from support.stores import FIXTURES, append, read_one


@pytest.mark.parametrize(
    ("reason", "end"),
    [("cancelled", Interrupt()), ("model_usage_exhausted", TurnEnd("model usage exhausted"))],
)
def test_a_turn_ends_as_its_outcome_says(home, reason, end):
    append(FIXTURES["droid"].write(home), {"type": "agent_turn_outcome", "reason": reason})
    last = read_one("droid", home).events[-2]
    last.time = None
    assert last == end


def test_a_subagent_has_its_caller_and_a_copy_of_the_prompt_is_no_title(home):
    start = {"type": "session_start", "callingSessionId": "s0", "title": "Why does the..."}
    append(FIXTURES["droid"].write(home), start)
    info = read_one("droid", home).info
    assert (info.parent, info.title) == ("s0", "")
