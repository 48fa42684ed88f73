import json
import os
import shutil

import pytest
import zstandard

from cockpit.guidance.resume import best_way
from cockpit.history.archive import Archive
from cockpit.model import Call, Compaction, Prompt, Reply, Result
from cockpit.parsers.base import Places
from cockpit.terminal.launch import Launch
from support.stores import read_one
from support.transcripts import Claude, Codex

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-ins have no suffix")


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    for name in ("claude", "codex"):
        (tmp_path / name).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    return tmp_path


@pytest.fixture
def begin(home, cockpit):
    """Archives a session that worked in a worktree of ~/shop."""

    def write(writer=Claude):
        (home / "shop/.git").mkdir(parents=True)
        (worktree := home / "shop/.worktrees/cart").mkdir(parents=True)
        talk = writer(home, cwd=worktree).prompt("Fix the cart").bash("make", "no", failed=True)
        talk.edit("/shop/cart.py", "a", "b").reply("Fixed.")
        talk.compact() if writer is Claude else talk.line("compacted")
        talk.prompt("And the tax?").bash("make tax").reply("Fine.")
        cockpit("index")
        return talk

    return write


def test_it_resumes_in_the_folder_and_else_in_the_main_checkout(begin, cockpit, home):
    talk = begin()
    done = cockpit("resume", talk.id, "--print")
    assert (done.stdout, done.stderr) == (f"cd {talk.cwd} && claude --resume {talk.id}\n", "")
    shutil.rmtree(talk.cwd)
    done = cockpit("resume", talk.id, "--print")
    assert done.stdout == f"cd {home}/shop && claude --resume {talk.id}\n"
    assert f"{talk.cwd} is gone. cockpit will resume it in the main checkout" in done.stderr


@pytest.mark.parametrize("writer", [Claude, Codex])
def test_a_deleted_transcript_is_restored_with_consent(begin, cockpit, home, writer):
    def story():
        events = read_one(writer.__name__.lower(), home).events
        return [e for e in events if isinstance(e, Prompt | Reply | Call | Result | Compaction)]

    talk = begin(writer)
    before = story()
    talk.path.unlink()
    assert "--yes" in cockpit("resume", talk.id, "--print", exit_code=1).stderr
    assert not list(home.glob(".c*/**/*.jsonl"))
    assert talk.id in cockpit("resume", talk.id, "--print", "--yes").stdout
    assert story() == before
    (row,) = json.loads(cockpit("sessions", "--json").stdout)
    assert (row["tool_calls"], row["failed_calls"]) == (3, 1)


def test_a_restore_never_replaces_a_file(begin, workspace):
    talk = begin()
    talk.path.unlink()
    way = best_way(workspace, Archive(workspace.paths).find(talk.id))
    talk.path.write_text("mine")
    with pytest.raises(FileExistsError):
        way.prepare()
    assert talk.path.read_text() == "mine"


def test_without_its_agent_another_takes_over_from_a_checkpoint(begin, cockpit, programs):
    talk = begin()
    (programs / "claude").unlink()
    assert "claude is not on PATH" in cockpit("resume", talk.id, "--print", exit_code=1).stderr
    printed = cockpit("resume", talk.id, "--print", "--yes").stdout
    assert printed.startswith(f"cd {talk.cwd} && codex '")
    assert "cart.py" in printed
    (programs / "codex").unlink()
    assert "no agent on PATH" in cockpit("resume", talk.id, exit_code=1).stderr


def test_an_imported_session_of_an_unknown_agent(begin, cockpit, tmp_path, monkeypatch):
    talk = begin()
    cockpit("export", export := tmp_path / "all.jsonl.zst")
    with zstandard.open(export, "rb") as file:
        lines = file.read().replace(b'"claude"', b'"zeppelin"')
    export.write_bytes(zstandard.compress(lines))
    talk.path.unlink()
    monkeypatch.setenv("COCKPIT_HOME", str(tmp_path / "other"))
    cockpit("import", export)
    assert json.loads(cockpit("sessions", "--json").stdout)[0]["agent"] == "zeppelin"
    assert "Fix the cart" in cockpit("review", talk.id).stdout
    assert "cart.py" in cockpit("checkpoint", talk.id, "--print").stdout
    assert "cannot start zeppelin" in cockpit("handoff", talk.id, exit_code=1).stderr
    assert "zeppelin cannot resume" in cockpit("resume", talk.id, exit_code=1).stderr
    assert "&& claude '" in cockpit("resume", talk.id, "--print", "--yes").stdout


def test_on_windows_the_command_is_printed_for_powershell(home):
    typed = Launch(["claude", "a $b"], r"C:\Jo's").typed(Places(home, {}, "win32"))
    assert typed == r"Set-Location -LiteralPath 'C:\Jo''s'; if ($?) { & 'claude' 'a $b' }"
