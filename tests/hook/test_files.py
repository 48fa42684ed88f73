import json
import os
import stat
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cockpit.hook.handlers.pruning import prune
from cockpit.state import log, logfile
from cockpit.state.sessions import EditedState, file_name, read_state, read_states, session_file
from support.hooks import Hooked
from support.transcripts import Claude

LONG_AGO = time.time() - 40 * 86400


@given(st.text(min_size=1), st.text(min_size=1))
def test_a_file_name_is_safe_and_begins_no_other(session, more):
    name = file_name(session)
    assert name.replace("_", "a").replace("-", "a").replace(".", "a", 1).isalnum()
    assert not file_name(session + more).startswith(name)


def test_wrong_fields_get_defaults_and_a_later_releases_are_kept(workspace):
    folder = workspace.paths.state
    folder.mkdir(parents=True)
    written = {"id": "s", "calls": "9", "told": [1], "team": [], "ended": 7, "mood": "calm"}
    with open(session_file(folder, "s"), "w") as file:
        json.dump(written | {"fields": 1}, file)
    with EditedState(folder, "s") as state:
        assert (state.calls, state.told, state.team, state.ended) == (0, [], "", 7)
        state.calls = 1
    assert read_state(folder, "s").fields()["mood"] == "calm"


@pytest.mark.skipif(sys.platform == "win32", reason="modes are POSIX")
def test_its_files_are_private(hook, session, workspace):
    session.prompt("Move the billing module")
    hook.start("compact")
    paths = [workspace.paths.data, *workspace.paths.data.rglob("*")]
    assert {stat.S_IMODE(path.stat().st_mode) for path in paths} == {0o700, 0o600}


def test_a_full_log_drops_its_oldest_lines_and_a_torn_one_costs_no_other(workspace, monkeypatch):
    monkeypatch.setattr(logfile, "SIZE_LIMIT", 1000)
    path = workspace.paths.logs / logfile.FAULTS
    for number in range(50):
        logfile.LogFile(str(path)).append(message=str(number))
    with path.open("a") as file:
        file.write('{"time": 1')
    logfile.LogFile(str(path)).append(message="50")
    kept = [int(fault.message) for fault in log.read_faults(workspace.paths)]
    assert kept == list(range(kept[0], 51))
    assert kept[0] > 0


def age(folder):
    for path in folder.iterdir():
        os.utime(path, (LONG_AGO, LONG_AGO))


def test_a_start_prunes_old_state_and_log_entries(hook, home, workspace):
    old = Hooked(Claude(home).prompt("go"))
    old.start()
    age(hook.folder)
    workspace.paths.logs.mkdir()
    lines = [json.dumps({"time": when, "message": "x"}) + "\n" for when in (LONG_AGO, LONG_AGO + 1)]
    (workspace.paths.logs / logfile.FAULTS).write_text("".join(lines))
    hook.start()
    assert [state.id for state in read_states(hook.folder)] == [hook.transcript.id]
    assert not list(hook.folder.glob(f"{old.transcript.id}*"))
    assert log.read_faults(workspace.paths) == []


def test_a_team_label_stays_until_the_archive_has_it(session, workspace, cockpit):
    hook = Hooked(session.prompt("go"), COCKPIT_TEAM="red")
    hook.stop()
    age(hook.folder)
    prune(workspace.paths)
    assert hook.state.team == "red"
    cockpit("index")
    prune(workspace.paths)
    assert hook.state is None
