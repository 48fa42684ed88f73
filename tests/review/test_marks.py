import pytest

from cockpit.errors import CockpitError
from cockpit.history.catch_up import catch_up
from cockpit.history.review.marks import Marks, to_review
from cockpit.history.review.session import review_latest


@pytest.fixture
def marks(workspace, session):
    return Marks(workspace.paths, "claude", session.id)


@pytest.fixture
def review(workspace, session):
    return lambda: review_latest(workspace, "claude", session.id)


def test_dismissals_are_remembered_and_undone_latest_first(workspace, session, marks, review):
    first, second = found = review().problems
    assert to_review(workspace.paths, "claude", session.id, found) == 2
    marks.dismiss([second])
    marks.dismiss(found)
    assert to_review(workspace.paths, "claude", session.id, found) == 0
    assert to_review(workspace.paths, "codex", session.id, found) == 2
    assert marks.undo()
    assert review().waiting == [first]
    assert marks.undo()
    assert not marks.undo()


def test_a_dismissal_holds_as_the_problem_grows_and_a_new_one_still_shows(session, marks, review):
    marks.dismiss(review().problems)
    session.prompt("Still broken").reply("Hm.").prompt("Build it")
    for _ in range(3):
        session.bash("make", "boom", failed=True)
    assert [problem.lead.subject for problem in review().waiting] == ["make"]


def test_the_file_holds_nothing_of_the_session(session, marks, review):
    marks.dismiss(review().problems)
    saved = f"{marks.file.name} {marks.file.read_text()}"
    assert "failure_loop" in saved
    assert not [word for word in ("pool", "pytest", "db.py", session.id[:8]) if word in saved]


def test_a_damaged_file_starts_over_and_a_newer_one_is_left_alone(marks, review):
    marks.file.parent.mkdir(parents=True)
    marks.file.write_text('{"version": 1, "dismis')
    marks.dismiss(review().problems)
    assert review().waiting == []
    marks.file.write_text(newer := '{"version": 2}')
    with pytest.raises(CockpitError, match="newer cockpit"):
        marks.undo()
    assert marks.file.read_text() == newer


def test_the_review_is_the_same_live_and_archived_and_never_lags(workspace, session, review):
    live = review()
    catch_up(workspace)
    assert review() == live
    session.prompt("Same error")
    assert review().problems[1].lead.count == 3
    session.path.unlink()
    assert review() == live
