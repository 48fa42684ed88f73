import os
import shutil
import stat
import sys

import pytest

from cockpit.history import intake, upkeep, workers, writer
from cockpit.history.archive import Archive
from cockpit.history.background import BackgroundIndexer
from cockpit.history.catch_up import catch_up
from cockpit.history.fixes import known_fixes
from cockpit.history.health import store_health
from cockpit.history.writer import writer_lock
from cockpit.parsers import parser_for
from cockpit.search.engine import Searcher
from cockpit.text import events
from support.history import ask, everything, exactly, files_holding, ids
from support.transcripts import APRIL, Claude, Codex

SECRET = "ghp_" + "k3Y" * 12


def test_only_what_changed_is_read(home, workspace):
    first, _ = Claude(home).prompt("one walrus"), Codex(home).prompt("one narwhal")
    assert catch_up(workspace).read == 2
    assert catch_up(workspace).read == 0
    first.reply("and a manatee")
    assert catch_up(workspace).read == 1
    assert exactly(workspace, "walrus manatee") == [first.id]


def test_reading_as_it_grows_equals_reading_at_once(home, workspace):
    talk = Claude(home)
    steps = [
        lambda: talk.prompt("why is the walrus slow"),
        lambda: talk.bash("make", "narwhal not found", failed=True),
        lambda: talk.reply("The manatee is missing."),
        lambda: talk.bash("make", "dugong built"),
        lambda: talk.prompt("and the otter?"),
        lambda: talk.reply("Asleep, like the beluga."),
    ]
    for step in steps:
        step()
        catch_up(workspace)
    queries = ("walrus", "narwhal", "dugong manatee", "walrus dugong", "manatee otter", "belug")

    def answers():
        return [(a.match, a.results) for a in (ask(workspace, query) for query in queries)]

    grown = everything(workspace), answers()
    shutil.rmtree(workspace.paths.data)
    assert (catch_up(workspace).read, everything(workspace), answers()) == (1, *grown)
    assert all(len(results) == 1 for _, results in grown[1])


def test_a_rewound_turn_leaves_the_index(home, workspace):
    talk = Claude(home).prompt("first").reply("done")
    fork = talk.tip
    talk.prompt("try the walrus").reply("walrus it is")
    assert exactly(workspace, "walrus") == [talk.id]
    talk.tip = fork
    talk.prompt("try the narwhal")
    assert (exactly(workspace, "walrus"), exactly(workspace, "narwhal")) == ([], [talk.id])


@pytest.mark.parametrize("loss", ["deleted", "emptied", "junk", "older copy"])
def test_the_only_copy_survives(home, workspace, loss):
    talk = Claude(home).prompt("the walrus")
    earlier = talk.path.read_bytes()
    talk.reply("the narwhal")
    catch_up(workspace)
    talk.path.write_bytes({"junk": b"\0\0 junk\n", "older copy": earlier}.get(loss, b""))
    if loss == "deleted":
        talk.path.unlink()
    catch_up(workspace, "rebuilt")
    assert exactly(workspace, "narwhal") == [talk.id]


def test_a_moved_transcript_stays_one_session(home, workspace):
    talk = Claude(home).prompt("the walrus")
    catch_up(workspace)
    (folder := talk.path.parent.with_name("elsewhere")).mkdir()
    talk.path = talk.path.rename(folder / talk.path.name)
    talk.reply("the narwhal")
    assert exactly(workspace, "walrus narwhal") == [talk.id]
    assert [one.tally.messages for one in Archive(workspace.paths).sessions()] == [2]


def test_a_fork_stays_whole_without_its_parent(home, workspace):
    parent = Codex(home).prompt("the walrus").reply("yes")
    base = {"thread_id": parent.id, "end_byte_offset": parent.path.stat().st_size}
    fork = Codex(home, start=APRIL + 100, history_base=base).prompt("the narwhal")
    catch_up(workspace)
    parent.path.unlink()
    fork.reply("the manatee")
    fork.path.write_bytes(fork.path.read_bytes().replace(b"\n", b"\r\n"))  # so it is read whole
    assert exactly(workspace, "manatee") == [fork.id]
    assert set(exactly(workspace, "walrus")) == {parent.id, fork.id}


def test_a_subagent_is_found_under_its_session(home, workspace):
    talk = Claude(home).prompt("look around")
    talk.subagent().prompt("inspect").reply("the walrus is in the cellar")
    assert exactly(workspace, "walrus") == [talk.id]
    assert [one.id for one in Archive(workspace.paths).sessions()] == [talk.id]


def test_no_file_holds_a_secret(home, workspace):
    talk = Claude(home).prompt(f"use {SECRET}").title(f"about {SECRET}")
    codex = Codex(home).prompt("go")
    script = {"name": "exec", "call_id": "open", "input": f"tools.run('{SECRET}')"}
    codex.line("response_item", type="custom_tool_call", **script)  # waits in the cursor
    catch_up(workspace)
    talk.bash(f"TOKEN={SECRET} make", "x" * 32_750 + f" {SECRET} " + "y" * 90_000)
    catch_up(workspace)
    assert files_holding(workspace, "k3Yk3Y") == files_holding(workspace, "k3yk3y") == []
    assert files_holding(workspace, "TOKEN=[redacted] make")


def test_better_rules_apply_to_what_is_archived(home, workspace, monkeypatch):
    talk = Claude(home).prompt(f"the walrus uses {SECRET}")
    with monkeypatch.context() as older:
        older.setattr(events, "redact", str)
        older.setattr(intake, "safe_line", str)
        for module in (writer, upkeep):
            older.setattr(module, "RULES", "0.0")
        catch_up(workspace)
    assert files_holding(workspace, SECRET)
    talk.path.unlink()
    assert exactly(workspace, "walrus") == [talk.id]
    assert files_holding(workspace, "k3Yk3Y") == files_holding(workspace, "k3yk3y") == []


def test_an_improved_parser_reads_its_sources_again(home, workspace, monkeypatch):
    Claude(home).prompt("one")
    Codex(home).prompt("two")
    catch_up(workspace)
    monkeypatch.setattr(type(parser_for("codex")), "version", 99)
    assert catch_up(workspace).read == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs modes")
def test_our_files_are_private(home, workspace):
    Claude(home).prompt("the walrus")
    ask(workspace, "walrus")
    data = workspace.paths.data
    assert [x.name for x in (data, *data.rglob("*")) if stat.S_IMODE(x.stat().st_mode) & 0o77] == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a FIFO")
def test_bad_files_are_named_and_stop_nothing(home, workspace):
    good = Claude(home).prompt("the walrus").raw("not json\n").record({"type": "novel"})
    os.mkfifo(good.path.with_name("pipe.jsonl"))
    good.path.with_name("junk.jsonl").write_text("junk\n")
    good.path.with_name("empty.jsonl").touch()
    assert catch_up(workspace).problems == [
        f"{good.path.with_name('pipe.jsonl')}: not a regular file",
        f"{good.path.with_name('junk.jsonl')}: none of it could be read",
    ]
    claude = store_health(workspace)[0]
    assert (claude.sessions, claude.skipped_lines, len(claude.empty)) == (1, 3, 1)
    assert claude.problems[1].endswith("junk.jsonl: none of it could be read")


def test_excluding_a_project_hides_it_until_it_is_let_in_again(home, workspace, configure):
    old = Claude(home, cwd="/work/client").prompt("the walrus")
    mine = Claude(home, cwd="/work/clientele").prompt("the walrus")
    catch_up(workspace)
    new = Claude(home, cwd="/work/client/api").prompt("the walrus and a narwhal")
    for rule in ("client", "/work/client/", "/w*/client"):
        assert exactly(configure(f'history.exclude = ["{rule}"]'), "walrus") == [mine.id]
    assert files_holding(workspace, "narwhal") == []
    assert set(exactly(configure(""), "walrus")) == {old.id, mine.id, new.id}


@pytest.mark.parametrize("inner", ["", ".claude"])
def test_a_configured_root_is_read(tmp_path, configure, inner):
    talk = Claude(tmp_path / "laptop").prompt("the walrus")
    workspace = configure(f"history.roots = ['{tmp_path / 'laptop' / inner}']")
    assert exactly(workspace, "walrus") == [talk.id]


def test_a_search_does_not_wait_for_another_writer(home, workspace):
    talk = Claude(home).prompt("the walrus")
    catch_up(workspace)
    with writer_lock(workspace.paths, 0):
        assert catch_up(workspace).busy
        assert ids(Searcher(workspace).search("walrus")) == [talk.id]


def test_workers_give_what_one_process_gives(home, workspace, monkeypatch):
    for number in range(6):
        Claude(home).prompt(f"walrus {number}").bash("make", "narwhal", failed=True)
    catch_up(workspace)
    alone = everything(workspace)
    shutil.rmtree(workspace.paths.data)
    (home / "random.py").write_text("raise SystemExit('a file of the user was imported')")
    monkeypatch.setattr(workers, "_WORTH_WORKERS_BYTES", 0)
    monkeypatch.setattr(workers, "usable_cores", lambda: 2)
    catch_up(workspace)
    assert everything(workspace) == alone


def test_a_fix_is_recorded_across_reads(home, workspace):
    error = "asyncpg.DuplicatePreparedStatementError: prepared statement __stmt_1__ already exists"
    talk = Codex(home).prompt("fix it").bash("pytest", error, failed=True)
    catch_up(workspace)
    talk.edit("db.py", "connect(url)", "connect(url, statement_cache_size=0)").bash(
        "pytest", "1 passed"
    )
    catch_up(workspace)
    assert [(one.agent, one.session) for one in known_fixes(workspace.paths, error)] == [
        ("codex", talk.id)
    ]
    assert known_fixes(workspace.paths, error, "/work/other") == []


def test_an_open_searcher_sees_what_a_background_indexer_adds(home, workspace):
    searcher, statuses = Searcher(workspace), []
    indexer = BackgroundIndexer(workspace, statuses.append)
    talk = Claude(home)
    for word in ("walrus", "narwhal"):
        talk.prompt(f"decode{word.title()}Header")
        assert searcher.search(word).match == "none"
        indexer.start()
        assert indexer.wait(60)
        assert ids(searcher.search(word)) == [talk.id]
    assert (statuses[-1].read, statuses[-1].running, statuses[-1].error) == (1, False, "")


def test_a_background_indexer_reports_why_it_stopped(workspace):
    workspace.paths.data.mkdir()
    workspace.paths.config.write_text("colour = 1")
    indexer = BackgroundIndexer(workspace)
    indexer.start()
    assert indexer.wait(60)
    assert "unknown key colour" in indexer.status.error
