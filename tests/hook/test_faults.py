import json
import shutil
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cockpit
from cockpit.hook.handlers.calls import call_events, judged
from cockpit.hook.handlers.following import within
from cockpit.hook.session import may_have_failed, record
from cockpit.parsers.hooks import HOOKED_AGENTS, Fields, PayloadError, hooks_for
from cockpit.state.log import read_faults
from cockpit.state.sessions import State
from support.hooks import Hooked, command, run_hook
from support.notes import FAKE_KEY, LOCK_ERROR, write_note

FIELDS = """session_id cwd source agent_id tool_name tool_input tool_response command error message
stdout llmContent context_window context_window_size transcript_path is_interrupt"""
KEYS = st.sampled_from(FIELDS.split())
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
VALUES = st.recursive(
    SCALARS | st.sampled_from(["\ud83d", "a | b", "Error: no\nExit Code: 1", "compact"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
)
AGENT_EVENTS = [(agent, x.event) for agent in HOOKED_AGENTS for x in hooks_for(agent).events]


@given(st.sampled_from(AGENT_EVENTS), st.dictionaries(KEYS, VALUES))
def test_any_fields_can_be_taken_in(agent_event, fields):
    agent, event = agent_event
    payload = Fields.parse(json.dumps(fields | {"hook_event_name": event}).encode())
    occasion = hooks_for(agent).read(payload, {})
    state = State()
    record(state, occasion, {}, 5.0)
    if may_have_failed(occasion):
        judged(*call_events(occasion), None)
    assert json.loads(json.dumps(state.fields(), allow_nan=False))["updated"] == 5


@given(st.binary())
def test_any_bytes_are_a_payload_or_refused(data):
    with suppress(PayloadError):
        assert hooks_for("claude").read(Fields.parse(data), {}).kind == ""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_payload_may_come_as_powershell_pipes_it(encoding):
    assert Fields.parse('{"id": "한글"}'.encode(encoding)).text("id") == "한글"


@pytest.mark.parametrize("data", [f"{{{FAKE_KEY}", "[" * 100_000, '{"hook_event_name": "Stop"}'])
def test_bad_input_is_logged_without_being_quoted(workspace, data):
    done = run_hook("claude", data.encode())
    assert done.stdout + done.stderr == b""
    (fault,) = read_faults(workspace.paths)
    assert fault.message.startswith("the input")
    assert FAKE_KEY not in fault.message


def test_it_gives_up_on_input_that_never_ends(workspace):
    with subprocess.Popen(command("claude"), stdin=subprocess.PIPE) as process:
        assert process.wait(timeout=60) == 0
    assert "waiting for its input" in read_faults(workspace.paths)[0].message


def test_work_past_its_deadline_is_left_behind():
    release = threading.Event()
    with pytest.raises(TimeoutError):
        within(0.01, release.wait)
    release.set()
    with pytest.raises(ZeroDivisionError):
        within(60, lambda: 1 / 0)


def test_with_broken_settings_it_counts_but_recalls_nothing(session, workspace, cockpit):
    write_note(workspace.paths.notes / "entries")
    workspace.paths.config.write_text("[hygiene]\ncompact_cals = 3")
    hook = Hooked(session)
    assert hook.fail(LOCK_ERROR).json == {}
    assert hook.state.calls == 1
    assert "did you mean compact_calls?" in cockpit("log", "--faults").stdout


def test_a_data_folder_that_cannot_be_written_is_no_concern_of_the_agent(session, workspace):
    workspace.paths.data.write_text("a file is in the way")
    hook = Hooked(session)
    answer = hook.start()
    assert (answer.json, answer.stderr) == ({}, "")
    assert hook.status() == "context unknown · 0 calls"


def test_a_damaged_state_and_digest_are_made_anew(hook, session):
    session.prompt("go").bash("ls")
    hook.stop()
    for path in hook.folder.iterdir():
        path.write_bytes(b"\xc1 torn")
    hook.stop()
    assert hook.state.calls == 1


def imported_by(hook, event, **fields):
    payload = hook.payload(hook_event_name=event, **fields)
    lines = run_hook(hook.agent, payload, options=("-X", "importtime")).stderr.decode().splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


def test_each_event_imports_only_what_it_needs(hook, session):
    session.prompt("go")
    hook.start()
    heavy = {"typing", "pathlib", "msgspec", "tomllib", "subprocess", "site"}
    assert "json" in (per_call := imported_by(hook, "PostToolUse"))
    assert not heavy & per_call
    assert not heavy & imported_by(Hooked(session, "statusline"), "")
    never = {"textual", "tantivy", "click", "rapidfuzz", "site", "ssl"}
    assert "msgspec" in (on_failure := imported_by(hook, "PostToolUseFailure", error=LOCK_ERROR))
    assert not never & on_failure


def test_the_probe_answers_and_writes_nothing(workspace):
    done = run_hook("claude", {"hook_event_name": "CockpitProbe"})
    assert json.loads(done.stdout) == {"cockpit": cockpit.__version__}
    assert not workspace.paths.data.exists()


def test_it_runs_where_git_wrote_the_link_to_the_parsers_as_a_text_file(hook, session, tmp_path):
    import cockpit.parsers

    package, copy = Path(cockpit.__file__).parent, tmp_path / "checkout"
    shutil.copytree(package, copy / "cockpit", ignore=shutil.ignore_patterns("parsers", "widgets"))
    shutil.copytree(Path(cockpit.parsers.__file__).parent, copy / "parsers")
    (copy / "cockpit/parsers").write_text("../parsers")
    session.prompt("go").bash("ls")
    run_hook("claude", hook.payload(hook_event_name="Stop"), script=copy / "cockpit/hook/run.py")
    assert hook.state.calls == 1
