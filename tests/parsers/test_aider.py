import pytest

from cockpit.model import Call, Edit, Interrupt, Prompt, Reply, Thought
from support.stores import Read, find, read_all, read_one, write_file
from support.transcripts import APRIL

HISTORY = ".aider.chat.history.md"


def session(*lines, second=0):
    """A $ stands for the two spaces that end aider's own lines."""
    head = f"\n# aider chat started at 2026-04-14 09:00:{second:02}\n\n"
    return head + "\n".join(lines).replace("$", "  ") + "\n"


def block(old, new):
    return f"<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE"


FAILED_EDIT = (
    "#### Fix both$\n\nTwo changes.\n",
    f"a.py\n```python\n{block('one', 'two')}\n```\n\n```\nb.py\n{block('three', 'four')}\n```\n",
    "> The LLM did not conform to the edit format.$",
    "> # 1 SEARCH/REPLACE block failed to match!\n",
    f"## SearchReplaceNoExactMatch: no such lines in b.py\n{block('three', 'four')}\n",
    "The other block was applied.$\n\nLet me look again.",
)


@pytest.fixture
def read(home):
    def read_lines(*lines):
        write_file(home / HISTORY, session(*lines))
        return read_one("aider", home)

    return read_lines


def test_an_error_of_many_lines_is_no_reply_and_fails_only_the_block_that_it_quotes(read):
    found = read(*FAILED_EDIT)
    edits = [edit for call in found.of(Call) for edit in call.edits]
    assert edits == [Edit("a.py", "one", "two"), Edit("b.py", "three", "four")]
    assert found.outcomes == ["ok", "failed"]
    assert found.texts(Reply) == ["Two changes.", "Let me look again."]


def test_a_file_that_lost_its_trailing_spaces_still_has_its_prompts_and_calls(read):
    found = read(*(line.replace("$", "") for line in FAILED_EDIT))
    assert (found.texts(Prompt), found.subjects) == (["Fix both"], ["a.py", "b.py"])


def test_a_replys_headings_and_quotes_stay_in_the_reply(read):
    reply = "#### Cause\n\n> the linker said so\n\nThat is all."
    found = read("#### Why?$", "#### Tell me$\n", reply)
    assert (found.texts(Prompt), found.texts(Reply)) == (["Why?\nTell me"], [reply])


def test_commands_are_no_prompts_but_the_question_in_ask_is_one(read):
    typed = ("/add a.py", "!ls", "/ask Why?", "Why?", "/usr/bin/cc fails", "<blank>")
    found = read(*(f"#### {text}$\n" for text in typed))
    assert found.texts(Prompt) == ["Why?", "/usr/bin/cc fails"]


def test_an_edit_without_blocks_is_a_call_and_a_block_never_applied_is_unknown(read):
    found = read(
        f"#### Go$\n\n<thinking-content-7>Hmm</thinking-content-7>\na.py\n{block('x', 'y')}\n",
        "#### Again$\n\nThe whole file.\n\n> Applied edit to b.py$\n>$\n> ^C KeyboardInterrupt$",
    )
    assert (found.subjects, found.outcomes) == (["a.py", "b.py"], ["unknown", "ok"])
    assert (found.texts(Thought), len(found.of(Interrupt))) == (["Hmm"], 1)


def test_tokens_are_an_estimate_and_the_window_is_known_once_it_was_printed(read):
    usage = read(
        "> Tokens: 40k sent, 2.1k cache hit, 1.5k received. Cost: little$",
        "> 128,000 tokens max context window size$",
    ).tally.usage
    assert (usage.tokens, usage.output, usage.window, usage.estimated) == (
        40_000,
        1500,
        128_000,
        True,
    )


def test_prompts_are_dated_by_the_input_history(home, read):
    inputs = "".join(f"\n# 2026-04-14 09:00:{s}.500000\n+Go\n+on\n" for s in (10, 20))
    write_file(home / ".aider.input.history", inputs)
    found = read("#### Go$\n#### on$\n\nYes.\n", "#### Go$\n#### on$")
    assert [prompt.time - APRIL for prompt in found.of(Prompt)] == [10.5, 20.5]


def test_a_new_session_leaves_the_stamps_and_ids_of_the_earlier_alone(home):
    text = session("#### One$")
    write_file(home / HISTORY, text)
    first = read_one("aider", home)
    write_file(home / HISTORY, text + session("#### Two$") + session("#### Three$", second=9))
    found = read_all("aider", home)
    assert [one.texts(Prompt) for one in found.values()] == [["One"], ["Two"], ["Three"]]
    assert found[first.info.id].source.stamp == first.source.stamp
    assert found[first.info.id].source.modified == APRIL


def test_it_is_looked_for_where_agents_worked_and_at_the_root_of_their_repository(home):
    for name in ("shop", "docs", "elsewhere"):
        write_file(home / name / HISTORY, session("#### Hello$"))
    (home / "shop/.git").mkdir()
    folders = (str(home / "shop/src/deep"), str(home / "docs"), str(home / "shop"), "C:\\gone", "")
    found = read_all("aider", home, folders=folders).values()
    assert [one.info.cwd for one in found] == [str(home / "shop"), str(home / "docs")]


def test_it_is_looked_for_some_levels_below_a_configured_root(home):
    for folder in ("code/team/shop", "code/node_modules/lib", "a/b/c/d/e"):
        write_file(home / folder / HISTORY, session("#### Hello$"))
    assert read_one("aider", home, is_copy=True).info.cwd == str(home / "code/team/shop")


@pytest.mark.parametrize("name", ["{home}/shop/notes/chat.md", "notes/chat.md"])
def test_its_variable_names_the_file(home, name):
    write_file(home / "shop/notes/chat.md", session("#### Hello$"))
    environ = {"AIDER_CHAT_HISTORY_FILE": name.format(home=home)}
    (source,) = find("aider", home, environ=environ, folders=(str(home / "shop"),))
    assert Read(source).texts(Prompt) == ["Hello"]


def test_an_error_of_the_provider_stops_the_turn_and_exit_is_seen(home):
    failed = ("#### Fix it$", "> litellm.RateLimitError: No credit$")
    write_file(home / HISTORY, session(*failed))
    assert read_one("aider", home).tally.wants.first.text == "RateLimitError: No credit"
    write_file(home / HISTORY, session(*failed, "", "#### /exit$"))
    assert read_one("aider", home).tally.has_exited
