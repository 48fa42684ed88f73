import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cockpit.errors import CockpitError
from cockpit.history.catch_up import catch_up
from cockpit.search.engine import Searcher
from cockpit.text.reference import as_reference
from support.history import ask, exactly, ids
from support.transcripts import Claude

HASH = "9fceb02d0ae598e95dc970b74767f19372d61af8"
UUID = "3f2b8c1e-7a4d-4e9b-b1c2-5d6e7f8a9b0c"


@pytest.fixture
def talk(home):
    talk = Claude(home).prompt("the walrus keeps crashing").think("Perhaps the tusk cache.")
    talk.reply("Look at the iceberg; combat comes later.")
    talk.bash("git push --force-with-lease", f"SSL_ERROR_SYSCALL at {HASH} in {UUID}", failed=True)
    talk.bash("rm -rf build", "TypeError in parseWombatFrame() and base64DecodeOtter")
    talk.edit("/work/shop/src/retry_policy.py", "old_backoff", "new_backoff")
    talk.prompt(
        unicodedata.normalize("NFD", "결제서버에서 pgbouncer가 타임아웃으로 실패, 반올림값")
    )
    return talk.prompt("消費税の端数処理と重跑gen-itgc后来悬空 Café Привет")


@pytest.mark.parametrize(
    ("match", "queries"),
    [
        ("exact", ["WALRUS", "tusk", "walrus iceberg", "iceberg walrus tusk", '"keeps crashing"']),
        ("exact", ["--force-with-lease", "SSL_ERROR_SYSCALL", "src/retry_policy.py", HASH, UUID]),
        ("exact", ["new_backoff", "walrus parseWombatFrame", "rm -rf build", "café", "привет"]),
        ("exact", ["서버", "결제서버", "pgbouncer", "pgbouncer가", "타임아웃", "값", "실패 결제"]),
        ("exact", ["端数", "悬空", "itgc", "itgc后", "税", unicodedata.normalize("NFD", "실패")]),
        ("exact", ["walrus -narwhal", "walrus -iceberg", 'walrus -"crashing keeps"']),
        ("near", ["wombat", "otter", "parse wombat frame", "parse_wombat_frame", "newBackoff"]),
        ("near", ["crashed", "walr", "walrsu", "parseWombatFarme", HASH[:7], "SSL_ERROR_SYS"]),
        ("near", ["타임아웃이", "pgbouncer를", "приве", "SSL_EROR_SYSCALL"]),
        ("related", ["walrus marmalade", '"crashing keeps"', "why did my walrus crash yesterday?"]),
        ("none", ["marmalade", "walrus -crashing", "누수", "*", "버결"]),
    ],
)
def test_kinds_of_match(workspace, talk, match, queries):
    answers = {query: ask(workspace, query) for query in queries}
    wanted = (match, [] if match == "none" else [talk.id])
    assert {q: (a.match, ids(a)) for q, a in answers.items()} == dict.fromkeys(queries, wanted)


@pytest.mark.parametrize(
    ("query", "role", "marked"),
    [
        ("crashed", "user", "crashing"),
        ("wombat", "tool_output", "Wombat"),
        ("icebreg", "assistant", "iceberg"),
        ("--force-with-lease", "tool_input", "force-with-lease"),
        ("서버", "user", "서버"),
    ],
)
def test_a_hit_shows_what_matched(workspace, talk, query, role, marked):
    answer = ask(workspace, query)
    hit = answer.results[0].hits[0]
    assert (hit.role, [hit.text[a:b] for a, b in answer.highlights(hit.text)]) == (role, [marked])


def test_the_head_and_tail_of_long_output_are_found(home, workspace):
    talk = Claude(home).bash("make", "walrus\n" + "filler line\n" * 50_000 + "narwhal")
    assert exactly(workspace, "walrus") == exactly(workspace, "narwhal") == [talk.id]


def test_a_snippet_cannot_steer_the_terminal(home, workspace):
    Claude(home).prompt("the \x1b]0;title\x07walrus\r\x07 \x9b31m \u202eis\nhere")
    assert ask(workspace, "walrus").results[0].hits[0].text == "the walrus 31m is here"


def test_what_cockpit_recalled_is_not_new_knowledge(home, workspace):
    talk = Claude(home).prompt(f"see {as_reference('history', 'the walrus')} and fix the otter")
    talk.call("mcp__cockpit__recall", {"query": "narwhal"}, "manatee")
    talk.bash("cockpit search dugong", "beluga")
    words = ("walrus", "narwhal", "manatee", "dugong", "beluga", "otter")
    assert [word for word in words if exactly(workspace, word)] == ["otter"]


def test_no_input_is_a_syntax_error(workspace, talk):
    catch_up(workspace)
    searcher = Searcher(workspace)
    pieces = [
        *'"-:*\\()[]{}.?+^$|%_ \0\ud83d',
        "walrus",
        "값",
        "İ",
        "since:",
        "role:user",
        "9" * 30,
    ]

    @given(st.lists(st.sampled_from(pieces) | st.text(max_size=4), max_size=8).map("".join))
    def answers(query):
        answer = searcher.search(query)
        assert (answer.match == "none") == (answer.results == [])

    answers()


def test_a_pasted_traceback_is_answered_and_a_book_is_refused(workspace, talk):
    frames = "".join(f'File "/app/m{n}.py", line {n}, in step{n}\n' for n in range(300))
    assert ids(ask(workspace, frames + "TypeError in parseWombatFrame()")) == [talk.id]
    with pytest.raises(CockpitError, match="the limit is 20,000"):
        ask(workspace, "word " * 5000)


def test_a_searcher_that_an_upgrade_outdated_says_so(workspace, talk, monkeypatch):
    catch_up(workspace)
    monkeypatch.setattr("cockpit.history.index.schema.VERSION", 1)
    with pytest.raises(CockpitError, match="restart"):
        Searcher(workspace).search("walrus")
