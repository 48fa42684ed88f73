import json
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from cockpit.history.archive import Archive
from cockpit.history.catch_up import catch_up
from cockpit.history.health import archive_health
from cockpit.history.index.schema import current_folder, open_index
from cockpit.history.salvage import set_aside_archives
from support.history import ask, everything, exactly, ids
from support.transcripts import Claude

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits")

# Dies without any clean-up at the given step of its work, committing as often as it can.
KILLED_INDEXER = """
import os, sys
from cockpit.history import catch_up
from cockpit.history.index import writing
from cockpit.workspace import Workspace
catch_up._COMMIT_SECONDS = writing._COMMIT_CHARACTERS = 0
steps = int(sys.argv[1])
def count(frame, event, function):
    global steps
    if event == "c_return" and function.__name__ in ("commit", "executemany", "add_document"):
        steps -= 1
        steps or os._exit(9)
sys.setprofile(count)
catch_up.catch_up(Workspace.load())
"""


def fill(home, count=8):
    noise = random.Random(1)
    return [
        Claude(home).prompt(f"walrus number{n}").bash("make", noise.randbytes(9000).hex(" ", 4))
        for n in range(count)
    ]


def documents(workspace):
    return open_index(current_folder(Archive(workspace.paths))).searcher().num_docs


def outcome(workspace):
    """Ties may fall otherwise: replaced documents count in the scores until they are merged."""
    matches = sorted(ids(ask(workspace, "narwhal")))
    return everything(workspace), documents(workspace), matches


def found(cockpit, query):
    result = cockpit("search", "--json", query)
    return len(json.loads(result.stdout)["results"]), result.stderr


def test_kills_at_random_points_lose_and_double_nothing(home, workspace):
    talks, chance = fill(home, 4), random.Random(7)
    for turn in range(8):
        chance.choice(talks).reply(f"decodeNarwhal{turn}x").bash("ls")
        steps = str(chance.randint(2, 16))
        assert subprocess.run([sys.executable, "-c", KILLED_INDEXER, steps]).returncode in (0, 9)
    survived = outcome(workspace)
    shutil.rmtree(workspace.paths.data)
    assert survived == outcome(workspace)


@pytest.mark.parametrize("pattern", ["meta.json", "*.term", "*.idx", "*.fast", "*.pos", "*"])
@pytest.mark.parametrize("harm", ["junk", "missing"])
def test_a_damaged_index_is_built_again(home, workspace, cockpit, pattern, harm):
    talks = fill(home, 2)
    catch_up(workspace)
    talks[0].path.unlink()
    for file in current_folder(Archive(workspace.paths)).glob(pattern):
        file.write_bytes(b"junk" * 9) if harm == "junk" else file.unlink()
    count, said = found(cockpit, '"walrus number0"')
    assert (count, "built again" in said) == (1, True)


def test_an_index_with_changed_bytes_is_noticed(home, workspace, cockpit):
    fill(home, 2)
    catch_up(workspace)
    for file in current_folder(Archive(workspace.paths)).glob("*.idx"):
        data = file.read_bytes()
        file.write_bytes(data[:20] + bytes(len(data) - 400) + data[-380:])
    assert "damaged" in archive_health(workspace).index_fault
    assert found(cockpit, "walrus")[0] == 2


@pytest.mark.parametrize("harm", ["a page", "the end", "the header"])
def test_a_damaged_archive_is_set_aside_and_saved(home, workspace, cockpit, harm):
    talks = fill(home)
    catch_up(workspace)
    for talk in talks[1:]:
        talk.path.unlink()
    (chunk,) = Archive(workspace.paths).rows("SELECT events FROM chunks ORDER BY rowid")[6]
    data = workspace.paths.archive.read_bytes()
    cut = data.index(chunk[-40:]) // 4096 * 4096  # a page that holds nothing else
    damaged = {
        "a page": data[:cut] + b"\xff" * 4096 + data[cut + 4096 :],
        "the end": data[:cut],
        "the header": b"\0" * 100 + data[100:],
    }[harm]
    workspace.paths.archive.write_bytes(damaged)
    count, said = found(cockpit, "walrus")
    assert "The archive was damaged" in said
    assert count >= {"a page": 7, "the end": 4, "the header": 8}[harm]
    assert [file.read_bytes() for file in set_aside_archives(workspace.paths)] == [damaged]
    assert archive_health(workspace).archive_fault == ""


@pytest.mark.parametrize("command", ["index", "sessions", "search x", "forget --before 1d"])
def test_an_archive_from_a_newer_version_is_refused_untouched(home, workspace, cockpit, command):
    fill(home, 1)
    catch_up(workspace)
    with closing(sqlite3.connect(workspace.paths.archive)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = workspace.paths.archive.read_bytes()
    assert "newer cockpit" in cockpit(*command.split(), exit_code=1).stderr
    assert workspace.paths.archive.read_bytes() == before


@posix_only
def test_a_full_disk_gives_one_line_and_loses_nothing(home, workspace):
    import resource

    first = Claude(home).prompt("the narwhal")
    catch_up(workspace)
    fill(home, 30)

    def run(*arguments):
        limit = (120_000, 120_000)
        return subprocess.run(
            [sys.executable, "-B", "-m", "cockpit", *arguments],
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit),
            capture_output=True,
            text=True,
        )

    indexing, searching = run("index"), run("search", "narwhal")
    assert (indexing.returncode, indexing.stderr.count("\n")) == (1, 1)
    assert (searching.returncode, first.id[:8] in searching.stdout) == (0, True)
    assert "from the last commit" in searching.stderr
    assert len(ask(workspace, "walrus", limit=99).results) == 30


def test_a_folder_that_cannot_be_written_still_answers(home, workspace, cockpit):
    talk = Claude(home).prompt("the narwhal")
    catch_up(workspace)
    lock = workspace.paths.archive.with_suffix(".lock")
    lock.unlink()
    lock.mkdir()  # stops the superuser too, unlike a mode
    assert found(cockpit, "narwhal")[0] == 1
    assert "archive.lock" in cockpit("index", exit_code=1).stderr
    lock.rmdir()
    assert exactly(workspace, "narwhal") == [talk.id]
