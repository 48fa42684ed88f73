from datetime import UTC, datetime

import pytest

from cockpit.projects import project_of
from cockpit.search.dates import period
from cockpit.search.filters import Filters
from support.history import ask, ids
from support.transcripts import APRIL, Claude, Codex


@pytest.fixture
def talks(home):
    return {
        "shop": Claude(home, "aaa").prompt("walrus").edit("/work/shop/src/cart.py", "a", "b"),
        "tree": Claude(home, "bbb", cwd="/work/shop/.claude/worktrees/x").reply("walrus"),
        "docs": Codex(home, "ccc", cwd="/work/my docs", start=APRIL + 30 * 86400).bash(
            "ls", "walrus"
        ),
    }


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("agent:codex", "docs"),
        ("agent:Claude,codex", "shop tree docs"),
        ("project:shop", "shop tree"),
        ('project:"my docs"', "docs"),
        ("project:/work/shop", "shop tree"),
        ("project:nowhere", ""),
        ("role:user", "shop"),
        ("role:assistant", "tree"),
        ("role:tool", "docs"),
        ("file:cart.py", "shop"),
        ("file:src/*.py", "shop"),
        ("file:art.py", ""),
        ("session:bb", "tree"),
        ("since:2026-05", "docs"),
        ("until:2026-04", "shop tree"),
        ("since:2026년4월 until:2026-04-14 role:user", "shop"),
        ("-agent:codex", "shop tree"),
        ("project:shop -file:cart.py", "tree"),
        ('-project:"my docs" -session:bb', "shop"),
        ("-project:nowhere", "shop tree docs"),
        ("-role:tool", "shop tree"),
        ("-role:tool -role:user", "tree"),
        ("-since:2026-05", "shop tree docs"),
    ],
)
def test_filters_in_the_query(workspace, talks, typed, wanted):
    assert set(ids(ask(workspace, f"walrus {typed}"))) == {talks[x].id for x in wanted.split()}


def test_filters_apply_before_the_limit(home, workspace, talks):
    for _ in range(30):
        Claude(home).prompt("walrus")
    assert ids(ask(workspace, "walrus agent:codex", limit=1)) == ["ccc"]


def test_an_empty_query_lists_the_latest(workspace, talks):
    assert ids(ask(workspace, "", limit=2)) == ["ccc", "aaa"]
    assert ids(ask(workspace, " agent:claude ")) == ["aaa", "bbb"]


def test_what_is_no_filter_is_text(home, workspace):
    talk = Claude(home).prompt("grant role:admin on file:///etc since:forever")
    for query in ("role:admin", "file:///etc", "since:forever"):
        assert ids(ask(workspace, query)) == [talk.id]


def test_a_query_cannot_leave_its_confinement(workspace, talks):
    confined = Filters(confined_to="/work/my docs")
    assert ids(ask(workspace, "walrus", filters=confined)) == ["ccc"]
    assert ids(ask(workspace, "walrus project:shop", filters=confined)) == []


def test_a_worktree_belongs_to_its_repository(tmp_path):
    (tmp_path / "shop/.git/worktrees/x").mkdir(parents=True)
    (tmp_path / "x/src").mkdir(parents=True)
    (tmp_path / "x/.git").write_text(f"gitdir: {tmp_path}/shop/.git/worktrees/x\n")
    assert project_of(str(tmp_path / "x/src")) == str(tmp_path / "shop")


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("30d", "2026-03-15T09", "2026-03-15T09"),
        ("2주", "2026-03-31T09", "2026-03-31T09"),
        ("2025", "2025-01-01", "2026-01-01"),
        ("2025-12", "2025-12-01", "2026-01-01"),
        ("April", "2026-04-01", "2026-05-01"),
        ("may", "2025-05-01", "2025-06-01"),
        ("4월", "2026-04-01", "2026-05-01"),
        ("3월2일", "2026-03-02", "2026-03-03"),
        ("어제", "2026-04-13", "2026-04-14"),
        ("2026-04-01T09:00:00+09:00", "2026-04-01", "2026-04-01"),
    ],
)
def test_dates(text, start, end):
    moments = (datetime.fromisoformat(x).replace(tzinfo=UTC).timestamp() for x in (start, end))
    assert period(text, APRIL) == tuple(moments)


@pytest.mark.parametrize("text", ["", "13월", "2026-02-30", "0000", "99999y", "soon"])
def test_what_is_no_date_is_named(text):
    with pytest.raises(ValueError, match="is not a date"):
        period(text, APRIL)


def test_branch_and_host(home, workspace):
    cart = Claude(home, gitBranch="feat/Cart").prompt("walrus")
    cart.subagent().prompt("narwhal")
    main = Claude(home, gitBranch="main").prompt("walrus cannot reach host:db.internal")
    assert ids(ask(workspace, "walrus branch:feat/cart")) == [cart.id]
    assert ids(ask(workspace, "narwhal branch:feat/*")) == [cart.id]
    assert ids(ask(workspace, "walrus branch:feat")) == []
    assert len(ids(ask(workspace, "walrus branch:main,feat/*"))) == 2
    assert ids(ask(workspace, "-branch:main")) == [cart.id]
    assert ids(ask(workspace, "narwhal -branch:feat/*")) == []
    assert len(ids(ask(workspace, f"walrus host:{workspace.host.upper()}"))) == 2
    assert ids(ask(workspace, "walrus host:elsewhere")) == []
    assert ids(ask(workspace, "cannot reach host:db.internal")) == [main.id]
