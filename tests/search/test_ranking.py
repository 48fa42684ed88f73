import pytest

from support.history import ask, ids
from support.transcripts import APRIL, Claude

YEAR = 365 * 86400


def test_speech_ranks_above_tool_output(home, workspace):
    printed = Claude(home, start=APRIL + 99).bash("make", "walrus walrus walrus")
    said = Claude(home).prompt("a long question that mentions the walrus " + "and more " * 50)
    assert ids(ask(workspace, "walrus")) == [said.id, printed.id]


@pytest.mark.parametrize(
    ("literal", "words"),
    [
        ("SSL_ERROR_SYSCALL", "ssl error syscall"),
        ("--force", "force"),
        ("src/app.py", "src app py"),
        ("pool is closed", "closed is pool"),
    ],
)
def test_a_literal_match_outranks_shared_words(home, workspace, literal, words):
    for _ in range(25):
        Claude(home, start=APRIL + YEAR).prompt(words)
    printed = Claude(home).bash("make", f"{'filler ' * 99} {literal} here")
    assert ids(ask(workspace, literal, limit=3))[0] == printed.id


def test_recency_breaks_ties_and_buries_nothing(home, workspace):
    equal = [Claude(home, start=APRIL + 3600 * n).prompt("pool of the walrus") for n in range(60)]
    old = Claude(home, start=APRIL - 3 * YEAR).prompt("the walrus pool")
    assert ids(ask(workspace, "walrus pool", limit=3)) == [old.id, equal[-1].id, equal[-2].id]


@pytest.mark.parametrize("query", ["walrus", "walrus tusk marmalade"])
def test_a_marathon_neither_wins_by_size_nor_crowds_others_out(home, workspace, query):
    marathon = Claude(home)
    for _ in range(300):
        marathon.prompt("walrus " + "and other things " * 4)
    best = Claude(home).prompt("walrus tusk")
    faint = Claude(home).bash("make", "walrus " + "filler " * 500)
    assert ids(ask(workspace, query)) == [best.id, marathon.id, faint.id]


def test_common_words_scattered_in_output_do_not_hide_a_spoken_answer(home, workspace):
    words = ["how", "did", "we", "stop", "the", "worker", "from", "leaking", "sockets"]
    noise = Claude(home).bash("cat big", ("\n" + "filler " * 80).join(words))
    assert (ask(workspace, " ".join(words)).match, ids(ask(workspace, "sockets"))) == (
        "exact",
        [noise.id],
    )
    said = Claude(home).reply("The worker stopped leaking once it closed its sockets.")
    answer = ask(workspace, " ".join(words))
    assert (answer.match, ids(answer)[0]) == ("related", said.id)


@pytest.mark.parametrize("when", ["in April 2025", "2025년 4월에"])
def test_a_question_favours_the_month_that_it_names(home, workspace, when):
    then = Claude(home, start=APRIL - YEAR).prompt("the walrus broke")
    Claude(home).prompt("the walrus broke")
    assert ids(ask(workspace, f"what broke the walrus {when}?"))[0] == then.id


def test_a_session_is_found_by_its_name_after_those_that_said_it(home, workspace):
    named = Claude(home, start=APRIL + 99).prompt("hello").title("Walrus 이전 작업")
    said = Claude(home).reply("the walrus")
    assert ids(ask(workspace, "walrus")) == [said.id, named.id]
    assert (ask(workspace, "작업 WALRUS").match, ask(workspace, "작업 role:user").match) == (
        "exact",
        "none",
    )


def test_a_command_that_is_still_being_typed_outranks_scattered_parts(home, workspace):
    said = Claude(home).prompt("Go on testing the printer")
    ran = Claude(home).bash("go test ./internal/orders/")
    assert ids(ask(workspace, "go test ./int")) == [ran.id, said.id]
