import pytest

from cockpit.history.archive import Archive
from cockpit.history.catch_up import catch_up
from cockpit.history.reader import Family
from cockpit.search.find_in_transcript import find_matches
from cockpit.search.lookup import Lookup, Request
from support.transcripts import Claude


@pytest.fixture
def look(workspace, home):
    session = Claude(home, "s").prompt("go to the server").reply("could not connect to server")
    session.prompt("the server cannot connect").bash("ping", "connect: server down")
    catch_up(workspace)
    return lambda text: Lookup(workspace).answer(Request(text))


def stops(workspace, matcher):
    archive = Archive(workspace.paths)
    spots = find_matches(archive, Family.load(archive, "claude", "s"), matcher)
    return [archive.events(x.transcript, x.position, x.position + 1)[0].text for x in spots]


def test_steps_pass_over_events_with_few_of_the_words(workspace, look):
    assert stops(workspace, look("connect to server").matcher) == [
        "could not connect to server",
        "the server cannot connect",
        "connect: server down",
    ]


def test_steps_keep_to_the_role_filter(workspace, look):
    assert stops(workspace, look("connect role:tool").matcher) == ["connect: server down"]


@pytest.mark.parametrize(
    ("query", "marked"), [("connect to server", ["connect to server"]), ("to", ["to", "to"])]
)
def test_a_stray_common_word_is_marked_only_if_it_is_the_query(look, query, marked):
    text = "I want to see it connect to server"
    assert [text[start:end] for start, end in look(query).matcher.highlights(text)] == marked


@pytest.mark.parametrize(
    "text", ["ping since:", "ping agent:co", "ping role:tool", "ping -", "ping ㅎ"]
)
def test_what_is_still_being_typed_changes_nothing(look, text):
    assert (look(text).match, look(text).matcher.text) == ("exact", "ping")
