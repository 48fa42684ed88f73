import pytest

from cockpit.history.catch_up import catch_up
from cockpit.history.writer import open_writer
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
    best = Claude(home).prompt("walrus tusk").reply("A walrus tusk.")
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


def marked(answer):
    return [(result.session.id, result.match) for result in answer.results]


def test_a_few_related_sessions_follow_the_exact_ones(home, workspace):
    exact = Claude(home).bash("make", "the walrus invoice printer is ready")
    better = Claude(home).prompt("walrus invoices fail to print").reply("The invoices print now.")
    for _ in range(9):
        Claude(home).prompt("an invoice")
    answer = ask(workspace, "walrus invoice printer")
    assert (answer.match, len(answer.results)) == ("exact", 6)
    assert marked(answer)[:2] == [(exact.id, "exact"), (better.id, "related")]
    assert ids(ask(workspace, '"walrus invoice" printer')) == [exact.id]
    assert ids(ask(workspace, "printer")) == [exact.id]


@pytest.mark.parametrize(
    "turn",
    [
        "User: {0}\nAssistant: ok\n",
        "## Human\n{0}\n\n## Assistant\nok\n",
        "[1] user: {0}\n[2] assistant: ok\n",
        "⏺ {0}\n  ⎿ ok\n",
        '{{"role": "assistant", "content": "{0}"}}\n',
    ],
)
def test_pasted_transcripts_neither_lead_nor_fill_the_list(home, workspace, turn):
    said = Claude(home).prompt("hello").reply("The walrus lost a tusk on the ice.")
    for _ in range(3):
        Claude(home).prompt("Rate this chat:\n" + turn.format("broken walrus tusk") * 5)
    assert ids(ask(workspace, "walrus"))[0] == said.id
    answer = ask(workspace, "broken walrus tusk", limit=2)
    assert [(x == said.id, match) for x, match in marked(answer)] == [
        (True, "related"),
        (False, "related"),
    ]
    alone = ask(workspace, "broken role:user")
    assert (alone.match, len(alone.results)) == ("exact", 3)


def test_the_end_of_an_enormous_prompt_counts_as_pasted(home, workspace):
    pasted = Claude(home).prompt("see the log\n" + "request served\n" * 1500 + "walrus\n" * 50)
    printed = Claude(home).bash("make", "walrus " + "filler " * 50)
    assert ids(ask(workspace, "walrus")) == [printed.id, pasted.id]


def test_an_agents_housekeeping_comes_last(home, workspace):
    machine = Claude(home).prompt("walrus tusk")
    printed = Claude(home).bash("make", "tusk of a walrus " + "filler " * 50)
    catch_up(workspace)
    with open_writer(workspace) as writer:
        sql = "UPDATE transcripts SET internal = 1 WHERE session = ?"
        writer.connection.execute(sql, (machine.id,))
        writer.connection.commit()
    for query in ("walrus", "walrus tusk", "walrus tusk marmalade"):
        assert ids(ask(workspace, query)) == [printed.id, machine.id]


def test_the_session_that_did_the_work_leads_its_siblings(home, workspace):
    did = (
        Claude(home).prompt("Retry failed webhooks").reply("Adding a retry to the webhook sender.")
    )
    for _ in range(3):
        did.edit("/work/shop/send.py", "pass", "retryWebhook()")
    later = Claude(home, start=APRIL + YEAR).prompt("Write the changelog")
    later.bash("git log", "retryWebhook").reply("Listed: webhook retry.")
    assert ids(ask(workspace, "retry webhook")) == [did.id, later.id]
    assert ids(ask(workspace, "retryWebhook")) == [did.id, later.id]


def test_a_commit_message_counts_like_what_was_said(home, workspace):
    did = Claude(home).prompt("go on").bash('git commit -m "Make the badge clickable"', "done")
    looked = Claude(home, start=APRIL + 99).prompt("go on").bash('rg "badge clickable"', "none")
    assert ids(ask(workspace, "when did the badge become clickable?")) == [did.id, looked.id]


def test_a_question_finds_a_programmers_synonym(home, workspace):
    meant = Claude(home).prompt("remove the walrus directory")
    Claude(home, start=APRIL + 99).prompt("paint the walrus purple")
    assert marked(ask(workspace, "delete walrus folder"))[0] == (meant.id, "related")
