import os
import threading

import pytest

from cockpit.errors import CockpitError
from cockpit.history.catch_up import catch_up
from cockpit.hook.speech import given_mark
from cockpit.live import following, watch
from cockpit.live.agent_panes import find_current, nearest_session
from cockpit.live.monitor import Monitor
from cockpit.model import Quota
from cockpit.parsers.codex.parser import CodexParser
from cockpit.workspace import Workspace
from support.agents import claude_lists, hook_says
from support.app import NOW
from support.transcripts import APRIL, Claude, Codex
from support.waiting import eventually

ERROR = "DuplicatePreparedStatement: prepared statement already exists"
DAY = 86400


@pytest.fixture(autouse=True)
def quick_scans(monkeypatch):
    """Hints are followed at once, and the routine scan never comes to hide a missed one."""
    monkeypatch.setattr(watch, "_NEW_FILE", (0, 0))
    monkeypatch.setattr(watch, "_ACTIVITY", (0, 0))
    monkeypatch.setattr(watch, "_ROUTINE", (3600, 0))


def watching(workspace, now=NOW):
    monitor = Monitor(workspace, lambda: now)
    eventually(lambda: not monitor.poll().loading)
    return monitor


def look(monitor):
    """Twice: one poll may see the hint, and the next one the file."""
    monitor.poll(thorough=True)
    return eventually(lambda: not (found := monitor.poll(thorough=True)).loading and found)


def fail(talk, times=4):
    for _ in range(times):
        talk.bash("pytest", ERROR, failed=True)
    return talk


def aged(talk):
    os.utime(talk.path, (talk.time, talk.time))
    return talk


def test_a_change_of_state_moves_no_row_and_a_new_session_comes_last(workspace, home):
    def start(name):
        return Claude(home, cwd=f"/work/{name}", start=NOW - 60).prompt("go")

    def names():
        return "".join(session.project for session in look(monitor).sessions)

    hook_says(workspace, start("a").reply("ok"), ended=NOW)
    b, c, d = map(start, "bcd")
    monitor = watching(workspace)
    assert names() == "bcda"
    hook_says(workspace, d, waiting=NOW), fail(c), hook_says(workspace, b, ended=NOW)
    start("0")
    assert names() == "bcd0a"


def test_sessions_of_one_project_are_told_apart(workspace, home):
    def start(title, branch, cwd="/work/shop", **fields):
        return Claude(home, cwd=cwd, start=NOW, gitBranch=branch, **fields).prompt(title)

    start("one", "feat/cart"), start("two", "main"), start("three", "main")
    start("four", "main", "/work/shop/.claude/worktrees/spike")
    start("five", "feat/cart", teamName="release", agentName="builder")
    start("six", "", "/work/docs")
    twins = start("same", "", "/work/web"), start("same", "", "/work/web")
    names = {session.name for session in look(watching(workspace)).sessions}
    tags = ("feat/cart", "two", "three", "spike", "builder")
    assert names == {
        "docs",
        *(f"shop {x}" for x in tags),
        *(f"web {x.id[-4:]} same" for x in twins),
    }


def test_two_running_sessions_that_edit_one_file_clash_until_a_commit(workspace, home):
    first = Claude(home, start=NOW).prompt("one").edit("/work/shop/db.py", "a", "b")
    second = Codex(home, start=NOW).prompt("two").edit("db.py", "c", "d")
    apart = "/work/shop/.claude/worktrees/x"
    Claude(home, cwd=apart, start=NOW).prompt("three").edit(f"{apart}/db.py", "a", "b")
    hook_says(workspace, Claude(home).prompt("old").edit("/work/shop/db.py", "a", "b"), ended=NOW)
    monitor = watching(workspace)
    (clash,) = look(monitor).clashes
    assert (clash.files, {key[1] for key in clash.sessions}) == (("db.py",), {first.id, second.id})
    first.bash("git commit -am pool")
    assert look(monitor).clashes == ()


def test_a_quota_is_the_latest_report_until_its_window_is_reset(workspace, home):
    older, later = (Claude(home).prompt("go") for _ in range(2))
    monitor = watching(workspace)
    assert look(monitor).quotas == {}
    hook_says(workspace, older, updated=NOW - 9, quotas=[[300, 10, NOW + 60]])
    hook_says(workspace, later, updated=NOW, quotas=[[300, 61, NOW + 60], [10080, 9, NOW - 1]])
    assert look(monitor).quotas == {"claude": (Quota(300, 61, NOW + 60),)}


def test_a_session_that_moves_into_an_excluded_project_leaves(configure, home):
    claude_lists(talk := Claude(home, start=NOW).prompt("go"))
    monitor = watching(configure('[history]\nexclude = ["secret"]'))
    assert look(monitor).sessions
    talk.record({"type": "relocated", "relocatedCwd": "/work/secret"})
    assert not look(monitor).sessions


def test_an_unchanged_history_gives_the_same_snapshot_and_is_not_read(workspace, home, monkeypatch):
    Claude(home).prompt("go").reply("ok")
    monitor = watching(workspace)
    before = look(monitor)
    monkeypatch.setattr(watch, "discover", None)
    monkeypatch.setattr("cockpit.live.transcript.parser_for", None)
    assert monitor.poll(thorough=True) is before


def test_looking_in_the_archive_is_not_taken_for_a_change_of_it(workspace, home, monkeypatch):
    fail(Claude(home, start=NOW).prompt("go"))
    catch_up(workspace)
    monitor = watching(workspace)
    before = look(monitor)
    monkeypatch.setattr("cockpit.history.tombstones.open_for_reading", None)
    assert look(monitor) is before


def test_following_in_pieces_equals_reading_at_once(workspace, home):
    talk = Claude(home, start=NOW - 20).prompt("go")
    monitor = watching(workspace)
    for tokens in (30_000, 90_000, 150_000):
        talk.bash("pytest", ERROR, failed=True, tokens=tokens).read("/work/shop/a.py", "x" * 9000)
        assert monitor.poll().sessions[0].context.tokens == tokens
    assert look(monitor) == look(watching(workspace))


def test_new_sessions_are_noticed_in_folders_that_did_not_exist(workspace, home):
    monitor = watching(workspace)
    assert "claude" in look(monitor).absent
    Claude(home).prompt("first"), Codex(home).prompt("second")
    assert {session.title for session in look(monitor).sessions} == {"first", "second"}
    Claude(home, cwd="/work/other").prompt("third")
    assert len(look(monitor).sessions) == 3


def test_a_new_session_is_noticed_in_a_folder_long_unused(configure, home):
    for number in range(60):
        aged(Claude(home, cwd=f"/work/p{number}", start=APRIL + number).prompt("old"))
    monitor = watching(configure("[app]\nmax_sessions = 1"))
    look(monitor)
    new = Claude(home, cwd="/work/p0", start=NOW).prompt("new")
    look(monitor)
    assert look(monitor).find(("claude", new.id))


def test_an_old_session_is_picked_up_when_it_is_resumed(configure, home):
    old = aged(Claude(home, start=APRIL - DAY).prompt("old"))
    aged(Claude(home).prompt("new"))
    monitor = watching(configure("[app]\nmax_sessions = 1"))
    assert [session.title for session in look(monitor).sessions] == ["new"]
    old.wait(DAY + 500).prompt("on")
    assert [session.title for session in look(monitor).sessions] == ["old"]


def test_a_running_session_is_followed_beyond_the_limit(configure, home):
    claude_lists(aged(Claude(home, start=APRIL - DAY).prompt("old").reply("ok")))
    aged(Claude(home).prompt("new"))
    sessions = look(watching(configure("[app]\nmax_sessions = 1"))).sessions
    assert {session.title for session in sessions} == {"old", "new"}


def test_a_session_with_no_conversation_is_listed_only_while_it_runs(workspace, home):
    entry = claude_lists(Claude(home))
    monitor = watching(workspace)
    (session,) = look(monitor).sessions
    assert (session.project, session.status.state, session.context) == ("shop", "idle", None)
    entry.unlink()
    assert look(monitor).sessions == ()


def test_subagents_count_apart_and_leave_the_meter_alone(workspace, home):
    talk = Claude(home, start=NOW).prompt("go").call("Agent", {"prompt": "look"}, tokens=40_000)
    monitor = watching(workspace)
    talk.subagent().prompt("look").read("/a.py", tokens=150_000).read("/b.py")
    (session,) = look(monitor).sessions
    assert [(use.name, use.calls) for use in session.summary.tools] == [("Agent", 1)]
    assert (session.summary.delegation, session.context.tokens) == ("1 subagent, 2 calls", 40_000)
    (subagent,) = session.subagents
    assert (subagent.name, subagent.is_working, subagent.context.tokens) == ("look", True, 150_000)


def test_excluded_projects_are_not_shown_even_while_they_run(configure, home):
    workspace = configure('[history]\nexclude = ["secret"]')
    claude_lists(Claude(home, cwd="/work/secret").prompt("hidden"))
    Claude(home).prompt("shown")
    assert [session.title for session in look(watching(workspace)).sessions] == ["shown"]


def test_secrets_and_escapes_reach_no_snapshot(workspace, home):
    key = "ghp_" + "a1B2" * 9
    talk = Claude(home, start=NOW).title(f"use {key}\x1b[2J").prompt("go")
    for _ in range(4):
        talk.bash(f"deploy {key}", f"AuthError: bad \x1b[31m{key}\n" * 99, failed=True)
    talk.call("Bash", {"command": f"curl {key}"}, None)
    (session,) = look(watching(workspace)).sessions
    assert session.stuck
    assert session.doing.text.startswith("curl")
    assert key not in repr(session)
    assert "\\x1b" not in repr(session)


def test_a_large_transcript_holds_up_no_other(workspace, home, monkeypatch):
    small = Claude(home, start=NOW).prompt("small")
    large = Codex(home, start=NOW).prompt("large").reply("x" * 9000)
    may_read, read = threading.Event(), CodexParser.read
    monkeypatch.setattr(following, "_LARGE_BYTES", 8000)
    monkeypatch.setattr(CodexParser, "read", lambda *args: may_read.wait(30) and read(*args))
    monitor = Monitor(workspace, lambda: NOW)
    first = eventually(lambda: (found := monitor.poll()).sessions and found)
    assert (first.loading, [session.title for session in first.sessions]) == (True, ["small"])
    fail(small)
    assert monitor.poll(thorough=True).alerts_since(first) == ["shop is stuck"]
    may_read.set()
    assert look(monitor).find(("codex", large.id)).title == "large"


def test_a_slow_scan_holds_up_no_new_line_and_takes_none_back(workspace, home, monkeypatch):
    talk = Claude(home, start=NOW).prompt("go")
    monitor = watching(workspace)
    has_listed, may_end, discover = threading.Event(), threading.Event(), watch.discover

    def slowly(*args):
        stores = discover(*args)
        has_listed.set(), may_end.wait(30)
        return stores

    monkeypatch.setattr(watch, "_SLOW_SECONDS", 0)
    monkeypatch.setattr(watch, "discover", slowly)
    new = Claude(home, start=NOW).prompt("new")
    eventually(lambda: monitor.poll(thorough=True) and has_listed.is_set())
    talk.bash("ls", tokens=90_000)
    assert look(monitor).find(("claude", talk.id)).context.tokens == 90_000
    assert not look(monitor).find(("claude", new.id))
    may_end.set()
    eventually(lambda: look(monitor).find(("claude", new.id)))
    assert look(monitor).find(("claude", talk.id)).context.tokens == 90_000


def test_a_forgotten_session_leaves_the_panes_though_it_runs(workspace, home, cockpit):
    claude_lists(secret := Claude(home, start=NOW).prompt("secret"))
    Claude(home, start=NOW).prompt("kept")
    catch_up(workspace)
    monitor = watching(workspace)
    assert len(look(monitor).sessions) == 2
    cockpit("forget", secret.id, "--yes")
    assert [session.title for session in look(monitor).sessions] == ["kept"]


def test_an_unreadable_source_is_named(workspace, home):
    (Claude(home).path.parent / "link.jsonl").symlink_to(home / "nowhere")
    (problem,) = look(watching(workspace)).problems
    assert "link.jsonl: not a regular file" in problem


def test_a_fault_on_one_transcript_hides_no_other(workspace, home, monkeypatch):
    Claude(home).prompt("fine"), Codex(home).prompt("cursed")
    monkeypatch.setattr("cockpit.parsers.codex.parser.CodexParser.read", lambda *_: 1 / 0)
    snapshot = look(watching(workspace))
    assert [session.title for session in snapshot.sessions] == ["fine"]
    assert snapshot.problems[0].endswith("division by zero")


def test_a_fix_is_offered_at_the_first_failure_once_it_is_indexed(workspace, home):
    old = fail(Codex(home, cwd="/work/billing").prompt("go"), 1)
    old.edit("db.py", "prepare = True", "prepare = False").bash("pytest", "1 passed").reply("ok")
    talk = fail(Claude(home, start=NOW).prompt("go"), 1)
    monitor = watching(workspace)
    assert look(monitor).find(("claude", talk.id)).open_problems == ()
    catch_up(workspace)
    (problem,) = look(monitor).find(("claude", talk.id)).open_problems
    assert (problem.fix.agent, problem.fix.project, problem.is_stuck) == ("codex", "billing", False)
    assert "+prepare = False" in problem.fix.text
    assert not problem.fix.is_given
    hook_says(workspace, talk, given=[given_mark("fix", problem.fix.signature)])
    assert look(monitor).find(("claude", talk.id)).open_problems[0].fix.is_given
    fail(talk, 3)
    (problem,) = look(monitor).find(("claude", talk.id)).open_problems
    assert (problem.count, problem.is_stuck, problem.fix.session) == (4, True, old.id)


def test_an_old_session_stays_listed_while_it_has_something_to_review(workspace, home):
    fail(fail(Claude(home, cwd="/work/hard").prompt("go")).wait(400)).bash(
        "pytest", "1 passed"
    ).reply("ok")
    for number in range(4):
        Claude(home, cwd=f"/work/calm{number}", start=APRIL + DAY + number).prompt("go").reply("ok")
    listed = look(watching(workspace, APRIL + 5 * DAY)).sessions
    marks = {session.project: session.to_review for session in listed}
    assert marks == {"calm3": 0, "calm2": 0, "calm1": 0, "hard": 1}


def test_a_teams_sessions_stand_together(workspace, home):
    for name, team in (("a", "core"), ("b", ""), ("c", "web"), ("d", "core")):
        hook_says(workspace, Claude(home, cwd=f"/work/{name}").prompt("go"), team=team)
    assert [session.project for session in look(watching(workspace)).sessions] == [*"badc"]


def test_an_alert_comes_once_for_each_need(workspace, home):
    talk = Claude(home, start=NOW).prompt("go")
    monitor = watching(workspace)
    calm = look(monitor)
    fail(talk)
    stuck = look(monitor)
    hook_says(workspace, fail(talk), waiting=talk.time)
    assert stuck.alerts_since(calm) == ["shop is stuck"]
    assert look(monitor).alerts_since(stuck) == ["shop waits for you"]


def test_with_no_process_known_only_the_latest_in_a_folder_has_a_pane(workspace, home):
    older, later = (Codex(home, start=NOW - age).prompt("go").reply("ok") for age in (90, 30))
    snapshot = look(watching(workspace))
    assert find_current(snapshot, ("codex", later.id)).id == later.id
    with pytest.raises(CockpitError, match="a later session"):
        find_current(snapshot, ("codex", older.id))


def test_the_nearest_session_is_the_one_in_this_folder_else_the_latest(home, monkeypatch):
    (folder := home / "shop" / "src").mkdir(parents=True)
    Claude(home, cwd=folder.parent).prompt("here")
    Claude(home, start=APRIL + 99).prompt("latest")
    sessions = look(watching(Workspace.load())).sessions
    assert nearest_session(Workspace.load(), sessions).title == "latest"
    monkeypatch.chdir(folder)
    assert nearest_session(Workspace.load(), sessions).title == "here"


def test_the_nearest_session_may_spell_this_folder_another_way(home, monkeypatch):
    (home / "shop" / ".git").mkdir(parents=True)
    (home / "shop" / "src").mkdir()
    (home / "link").symlink_to(home / "shop")
    Claude(home, cwd=home / "link" / "src").prompt("here")
    Claude(home, start=APRIL + 99).prompt("latest")
    monkeypatch.chdir(home / "shop")
    sessions = look(watching(Workspace.load())).sessions
    assert nearest_session(Workspace.load(), sessions).title == "here"


def test_the_hook_announces_a_transcript_even_if_its_process_is_unknown(workspace, home):
    talk = Claude(home, start=NOW)
    talk.path.parent.mkdir(parents=True, exist_ok=True)  # empty, and so not watched
    monitor = watching(workspace)
    hook_says(workspace, talk.prompt("go"), pid=None, updated=NOW, waiting=NOW + 9)
    (session,) = look(monitor).sessions
    assert session.status.state == "waiting"
