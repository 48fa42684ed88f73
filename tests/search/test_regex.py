import pytest

from cockpit.errors import CockpitError
from cockpit.history.archive import Archive
from cockpit.history.catch_up import catch_up
from cockpit.search import regex_search
from cockpit.search.filters import Filters
from support.history import ids
from support.transcripts import Claude


def search(workspace, source):
    catch_up(workspace, "none")
    return regex_search.search_by_regex(Archive(workspace.paths), source, Filters(), "/", 20)


@pytest.mark.parametrize(
    "source", [r"(?<=took )\d+ms", r"(\w+) \1", r"\w{2}에서", r"(\d{1,3}\.){3}\d", r"(\w+\s?)+took"]
)
def test_python_syntax_works(home, workspace, source):
    talk = Claude(home).prompt("the the request to 10.0.0.1 took 250ms 서버에서")
    assert ids(search(workspace, source)) == [talk.id]


def test_endless_backtracking_is_refused(home, workspace, monkeypatch):
    monkeypatch.setattr(regex_search, "_SPARE_SECONDS", 0.05)
    Claude(home).prompt("a" * 200 + "!b")
    with pytest.raises(CockpitError, match="takes too long"):
        search(workspace, r"^(a|aa|a{3})+b")


@pytest.mark.parametrize("source", ["x{900000000}", "((x{999}){999}){999}"])
def test_what_would_fill_the_memory_is_refused(workspace, source):
    with pytest.raises(CockpitError, match="repeats"):
        search(workspace, source)
