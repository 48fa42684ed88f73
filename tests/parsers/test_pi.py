import pytest

from cockpit.model import Interrupt, Prompt, Usage
from cockpit.parsers import parser_for
from cockpit.parsers.base import Places
from support.stores import FIXTURES, append, read_one, write_file


@pytest.fixture
def add(home):
    """Appends an entry below `parent`, and reads on."""
    path, read = FIXTURES["pi"].write(home), read_one("pi", home)

    def add_entry(parent, kind="message", **message):
        append(path, {"type": kind, "id": "new", "parentId": parent, "message": message})
        return read.again()

    return add_entry


def test_a_branch_that_was_left_can_be_taken_up_again(add):
    assert add("e6", role="user", content="Yes").texts(Prompt)[1:] == [
        "Rename it to zeppelin.",
        "Yes",
    ]


def test_a_branch_can_start_in_the_middle_of_a_turn(add):
    assert add("e2", role="user", content="Stop").subjects == ["make"]


def test_a_branch_can_start_before_the_first_entry(add):
    assert add(None, role="user", content="Anew").events == [Prompt("Anew")]


def test_the_context_is_unknown_after_a_compaction(add):
    assert add("e7", "compaction").tokens is None


def test_an_aborted_reply_keeps_the_last_reading_and_its_calls_never_ran(add):
    content = [{"type": "toolCall", "id": "c3", "name": "bash"}]
    read = add("e7", role="assistant", stopReason="aborted", usage={"input": 7}, content=content)
    assert (read.tokens, read.outcomes[-1], read.events[-1]) == (4200, "interrupted", Interrupt())


def test_the_window_comes_from_its_list_of_models(home):
    models = {"providers": {"local": {"models": [{"id": "coder", "contextWindow": 64_000}]}}}
    write_file(home / ".pi/agent/models.json", models)
    scale = parser_for("pi").scale(Usage(1, model="coder"), Places(home, {}), "")
    assert (scale.window, scale.estimated) == (64_000, False)


def test_a_request_has_its_cost_and_a_failed_one_its_error(home):
    paid = {"role": "assistant", "usage": {"totalTokens": 9, "cost": {"total": 0.25}}}
    failed = {"role": "assistant", "stopReason": "error", "errorMessage": "Overloaded"}
    append(FIXTURES["pi"].write(home), *({"type": "message", "message": m} for m in (paid, failed)))
    tally = read_one("pi", home).tally
    assert (tally.usage.cost, tally.wants.first.text) == (0.25, "Overloaded")


def test_a_skills_text_is_not_what_the_person_typed(add):
    skill = '<skill name="review" location="/s">\nLong rules\n</skill>\n\nthe cart'
    assert add("e7", role="user", content=skill).events[-1] == Prompt("/skill:review the cart")
