"""Odd and endless input, outdated processes and odd disks get an answer or one clear line."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
import zstandard

from cockpit.history import archive, database, salvage, transfer
from cockpit.history.archive import Archive
from cockpit.history.catch_up import catch_up
from cockpit.history.database import OutdatedError, damage_report
from cockpit.history.index import schema
from cockpit.search.engine import Searcher
from support.history import exactly, ids
from support.transcripts import APRIL, Claude

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")
HEADING = dict.fromkeys(("subagent", "cwd", "project", "team"), "") | {
    "agent": "claude",
    "session": "odd",
    "title": "walrus",
    "started": APRIL,
    "updated": APRIL,
}
PROMPT = {"type": "prompt", "text": "the walrus"}


def export(*events, count=None, **heading):
    entry = {"transcript": HEADING | heading, "events": len(events) if count is None else count}
    lines = map(json.dumps, ({"cockpit_export": 1}, entry, *events, None))
    return zstandard.compress("\n".join(lines).encode())


@pytest.mark.parametrize(
    "data",
    [
        export(PROMPT, started=-1e18),
        export(PROMPT, updated=1e12),
        export(PROMPT, session=" "),
        export(PROMPT, cwd="/a\0b"),
        export(PROMPT, count=-1),
        export(PROMPT, {"type": "usage", "tokens": 10**30}),
        zstandard.compress(b'{"cockpit_export":1}\n{"x":' + b"[" * 60_000),
    ],
    ids=range(7),
)
def test_an_impossible_import_is_refused(cockpit, data):
    assert "damaged" in cockpit("import", "-", stdin=data, exit_code=1).stderr
    assert json.loads(cockpit("sessions", "--json").stdout) == []


@pytest.mark.parametrize(
    "event",
    [
        PROMPT | {"time": 1e300},
        PROMPT | {"time": -5e17},
        {"type": "usage", "tokens": -5, "window": 0},
        {"type": "usage", "tokens": 2**63, "window": -1, "cost": 1e308},
        {"type": "result", "call": "none", "exit_code": -(2**63)},
    ],
)
def test_odd_values_break_no_command(cockpit, event):
    cockpit("import", "-", stdin=export(PROMPT, event, agent="novel", host="-oBad"))
    for command in ("search walrus", "sessions", "stats", "show odd", "review odd", "export all"):
        cockpit(*command.split())
    assert "-oBad" not in cockpit("resume", "odd", "--print", exit_code=1).stderr
    assert "Forgot 1 session" in cockpit("forget", "odd").stdout


@pytest.mark.parametrize(
    ("limit", "said"),
    [
        ("LINE_LIMIT", "an event of over"),
        ("_TRANSCRIPT_LIMIT", "a transcript of over"),
        ("_EVENTS_LIMIT", "over 20 events"),
    ],
)
def test_an_import_has_limits(cockpit, monkeypatch, limit, said):
    monkeypatch.setattr(transfer, limit, 20)
    assert said in cockpit("import", "-", stdin=export(*[PROMPT] * 21), exit_code=1).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
@pytest.mark.parametrize("command", ["fix", "search -", "brief", "import -"])
def test_endless_input_is_refused_within_a_gigabyte(command):
    script = f'ulimit -v 1000000; yes | tr -d "\\n" | "$0" -m cockpit {command}'
    done = subprocess.run(["sh", "-c", script, sys.executable], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n"), "memory" in done.stderr) == (1, 1, False)


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ("a = " + "{b = " * 3000, "nested too deeply"),
        ("a" + '. "b"' * 200 + " = 1", "more than 50 parts"),
        ("#" * 2_000_000, "larger than 1 MB"),
        ("a = " + "9" * 5000, "config.toml"),
    ],
    ids=range(4),
)
def test_the_settings_have_limits(workspace, cockpit, toml, cause):
    workspace.paths.data.mkdir()
    workspace.paths.config.write_text(toml)
    assert cause in cockpit("sessions", exit_code=1).stderr


def test_index_names_every_file_that_gave_nothing_each_time(home, cockpit):
    folder = Claude(home).prompt("whole").path.parent
    for number in range(8):
        (folder / f"junk{number}.jsonl").write_text("<html>\n")
    assert "`cockpit index` names the rest" in cockpit("sessions").stderr
    assert cockpit("sessions").stderr == ""
    assert cockpit("index").stderr.count(".jsonl: none of it could be read") == 8


@pytest.mark.parametrize("newer", ["archive", "index"])
def test_a_process_that_an_upgrade_outdated_says_so(home, workspace, newer):
    talk = Claude(home).prompt("the walrus")
    catch_up(workspace)
    searcher = Searcher(workspace)
    assert ids(searcher.search("walrus")) == [talk.id]
    upgrade = {
        "archive": "PRAGMA user_version = 99",
        "index": "UPDATE marks SET value = 'v99-abcd' WHERE name = 'index'",
    }
    with closing(sqlite3.connect(workspace.paths.archive)) as connection, connection:
        connection.execute(upgrade[newer])
    with pytest.raises(OutdatedError, match="restart"):
        searcher.search("walrus")


def test_an_archive_that_cannot_be_migrated_is_not_taken_for_empty(workspace, cockpit):
    workspace.paths.archive.with_suffix(".lock").mkdir(parents=True)
    shutil.copy(Path(__file__).parents[1] / "released/0.1/archive.db", workspace.paths.archive)
    assert "must be upgraded" in cockpit("sessions", exit_code=1).stderr


@posix_only
@pytest.mark.parametrize("has_log", [False, True])
def test_the_last_commit_is_read_where_no_file_can_be_made(home, workspace, tmp_path, has_log):
    talk = Claude(home).prompt("the walrus")
    catch_up(workspace)
    if has_log:  # as a killed writer leaves it
        holder = Archive(workspace.paths)
        holder.count()
        talk.reply("the narwhal")
        catch_up(workspace)
    paths = type(workspace.paths).under(tmp_path / "stuck")
    shutil.copytree(workspace.paths.data, paths.data, ignore=shutil.ignore_patterns("*-shm"))
    Path(f"{paths.archive}-shm").symlink_to(tmp_path / "no/room")
    assert Archive(paths).sessions()[0].tally.messages == 1 + has_log


@posix_only
def test_a_read_only_index_is_searched(home, workspace, monkeypatch):
    talk = Claude(home).prompt("the walrus")
    catch_up(workspace)
    lock = schema.current_folder(Archive(workspace.paths)) / ".tantivy-meta.lock"
    lock.unlink()
    lock.mkdir()  # stops the superuser too, unlike a mode
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert ids(Searcher(workspace).search("walrus")) == [talk.id]


@pytest.mark.parametrize(("kind", "mode"), [("ext4", "wal"), ("nfs4", "delete")])
def test_an_archive_that_moves_to_a_network_home_drops_its_log(
    home, workspace, monkeypatch, kind, mode
):
    talk = Claude(home).prompt("the walrus")
    catch_up(workspace)
    mounts = [(home.anchor, "nfs"), (str(home.parent), kind), (str(home), "cifs")]
    partitions = [SimpleNamespace(mountpoint=point, fstype=name) for point, name in mounts]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: partitions)
    monkeypatch.setattr(database, "_device", lambda path: "another")
    assert exactly(workspace, "walrus") == [talk.id]
    assert Archive(workspace.paths).rows("PRAGMA journal_mode") == [(mode,)]


def test_a_repair_waits_for_readers_where_open_files_cannot_move(
    home, workspace, cockpit, monkeypatch
):
    Claude(home).prompt("the walrus")
    catch_up(workspace)
    reader, move = Archive(workspace.paths), os.replace
    assert reader.count() == 1

    def move_unless_open(source, target):
        if reader._connection:
            raise PermissionError
        move(source, target)

    monkeypatch.setattr(os, "replace", move_unless_open)
    monkeypatch.setattr(archive, "_OPEN_FILES_STAY", True)
    monkeypatch.setattr(salvage, "_WAIT_FOR_READERS", 0)
    damage_report(workspace.paths.archive).touch()
    assert "while it is open" in cockpit("index", exit_code=1).stderr
    assert reader.count() == 1
    assert "1 transcript saved" in cockpit("index").stderr
