import json
import os
import sys

import pytest

from cockpit.doctor import wiring
from cockpit.parsers.claude.window import PERCENT_VARIABLE
from cockpit.parsers.claude.wiring import MANAGED_FOLDERS
from cockpit.parsers.hooks import hooks_for
from cockpit.state.logfile import FAULTS, LogFile
from cockpit.text.words import identifier_parts
from cockpit.widgets.faults import record_fault
from support.stores import write_file
from support.transcripts import APRIL, Claude

needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="runs the hooks through sh")


@pytest.fixture(autouse=True)
def managed_folder(home, monkeypatch):
    monkeypatch.setitem(MANAGED_FOLDERS, sys.platform, str(home / "managed"))


@pytest.fixture
def doctor(cockpit):
    """The findings of one status, each as one string."""

    def run(status, exit_code=0):
        report = json.loads(cockpit("doctor", "--json", exit_code=exit_code).stdout)
        assert report["ok"] == (exit_code == 0)
        found = [check for check in report["checks"] if check["status"] == status]
        assert status != "fault" or all(check["mend"] for check in found)
        return [" ".join([x["subject"], x["text"], x["mend"], *x["details"]]) for x in found]

    return run


@pytest.fixture
def settings(cockpit, home, monkeypatch):
    """Claude Code's, once installed. The server takes seconds to start, so it is not run."""
    monkeypatch.setattr(wiring, "probe_server", lambda *_: 9)
    cockpit("install")
    return home / ".claude/settings.json"


def test_not_being_installed_is_advice(cockpit):
    printed = cockpit("doctor").stdout
    assert "advice   Claude Code: cockpit is not installed" in printed
    assert "no agent's history was found" in printed
    assert printed.endswith("Nothing is broken.\n")


def test_a_store_shows_where_it_looked_and_what_it_skipped(doctor, home):
    Claude(home).prompt("hello").raw("not json\n").reply("hi")
    Claude(home, "blank").title("no conversation")
    (store,) = (line for line in doctor("ok") if line.startswith("Claude Code"))
    for part in ("1 session read", "1 line skipped", str(home / ".claude/projects"), "blank.jsonl"):
        assert part in store


@needs_posix
def test_a_file_that_cannot_be_read_is_named(doctor, home):
    Claude(home, "gone").path.symlink_to("nowhere")
    (warning,) = doctor("warning")
    assert "gone.jsonl" in warning


def test_a_wrong_setting_is_named_and_no_history_is_taken_in(doctor, home, workspace):
    Claude(home).prompt("hello")
    workspace.paths.data.mkdir()
    workspace.paths.config.write_text("[history]\nexclued = ['shop']")
    (fault,) = doctor("fault", 1)
    assert "did you mean exclude" in fault
    assert not workspace.paths.archive.exists()


def test_a_broken_note_is_named(doctor, workspace):
    entries = workspace.paths.notes / "entries"
    entries.mkdir(parents=True)
    (entries / "torn.md").write_text("---\ntitle: [\n---\n")
    (fault,) = doctor("fault", 1)
    assert "torn.md" in fault


def test_a_damaged_archive_is_repaired_and_reported(cockpit, doctor, home, workspace):
    Claude(home).prompt("hello")
    cockpit("index")
    workspace.paths.archive.write_bytes(b"damaged" * 999)
    assert any("repaired" in line for line in doctor("warning"))
    assert any(line.startswith("archive 1 session") for line in doctor("ok"))


def test_a_data_folder_that_cannot_be_made_is_a_fault(doctor, home, monkeypatch):
    (home / "file").touch()
    monkeypatch.setenv("COCKPIT_HOME", str(home / "file/own"))
    assert "cannot be written" in doctor("fault", 1)[0]


def test_the_hooks_faults_are_shown_once_each(doctor, workspace):
    for _ in range(3):
        LogFile(str(workspace.paths.logs / FAULTS)).append(message="KeyError: 'x'", event="Stop")
    (warning,) = doctor("warning")
    assert "KeyError: 'x' (Stop; 3x" in warning


@needs_posix
def test_every_wiring_is_run_and_leaves_no_state(cockpit, doctor, workspace):
    cockpit("install", "--all")
    proved = doctor("ok")
    assert sum("lists 9 tools" in line for line in proved) == 6
    assert sum("answers" in line for line in proved) == 6
    assert not list(workspace.paths.state.glob("*"))


@needs_posix
def test_a_hook_whose_script_is_gone_is_a_fault_that_install_mends(cockpit, doctor, settings):
    settings.write_text(settings.read_text().replace("-S /", "-S /gone/"))
    hooks, status_line = doctor("fault", 1)
    assert "/gone/" in hooks
    assert "status line" in status_line
    cockpit("install")
    assert doctor("fault") == doctor("warning") == []


@needs_posix
@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["/gone/cockpit", "mcp"], "No such file"),
        (["sh", "-c", "echo no luck >&2", "cockpit", "mcp"], "no luck"),
    ],
)
def test_a_server_that_does_not_start_is_a_fault(doctor, home, command, cause):
    entry = {"command": command[0], "args": command[1:]}
    (home / ".claude.json").write_text(json.dumps({"mcpServers": {"cockpit": entry}}))
    (fault,) = doctor("fault", 1)
    assert cause in fault


def test_a_number_in_the_servers_environment_is_a_warning(cockpit, doctor, home):
    cockpit("install")
    config = json.loads((home / ".claude.json").read_text())
    config["mcpServers"]["cockpit"]["env"]["DEBUG"] = 1
    write_file(home / ".claude.json", config)
    (warning,) = doctor("warning")
    assert "DEBUG in the MCP server's environment is not text" in warning


@needs_posix
def test_a_missing_event_and_hooks_turned_off_are_warnings(doctor, settings):
    config = json.loads(settings.read_text()) | {"disableAllHooks": True}
    del config["hooks"]["Stop"]
    config["hooks"]["Later"] = []
    settings.write_text(json.dumps(config))
    outdated, off = doctor("warning")
    assert "cockpit install" in outdated
    assert "disableAllHooks" in off


@pytest.mark.parametrize("lacking", [{"Interrupt"}, {"Interrupt", "PostToolBatch"}])
def test_the_events_of_the_first_release_are_enough(doctor, settings, lacking):
    config = json.loads(settings.read_text())
    config["hooks"] = {name: x for name, x in config["hooks"].items() if name not in lacking}
    settings.write_text(json.dumps(config))
    assert doctor("warning") == []
    assert any("more events Run `cockpit install`" in line for line in doctor("ok"))


@pytest.mark.parametrize(
    ("agent", "name", "content"),
    [
        ("claude", ".claude/settings.local.json", '{"disableAllHooks": true}'),
        ("claude", "../managed/managed-settings.json", '{"allowManagedHooksOnly": true}'),
        ("claude", "../managed/managed-settings.d/a.json", '{"disableAllHooks": true}'),
        (
            "claude",
            "../.claude/remote-settings.json",
            '{"strictPluginOnlyCustomization": ["hooks"]}',
        ),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"enabled": false}}'),
        ("qwen", ".qwen/settings.json", '{"disableAllHooks": true} // for now'),
        ("copilot", ".github/copilot/settings.json", '{"disableAllHooks": true}'),
    ],
)
def test_project_and_managed_settings_that_stop_the_hooks_are_named(
    cockpit, doctor, home, monkeypatch, agent, name, content
):
    monkeypatch.setattr(wiring, "probe_server", lambda *_: 9)
    monkeypatch.setattr(wiring, "probe_hook", lambda _: "1")
    cockpit("install", "--agent", agent)
    (project := home / "shop").mkdir()
    file = write_file((project / name).resolve(), content)
    monkeypatch.chdir(project)
    (warning,) = doctor("warning")
    assert str(file) in warning


def test_a_project_can_turn_the_hooks_on_again(doctor, settings, home):
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"disableAllHooks": True}))
    write_file(home / ".claude/settings.local.json", '{"disableAllHooks": false}')
    assert doctor("warning") == []


@needs_posix
def test_a_bad_entry_beside_ours_is_a_fault(doctor, settings):
    config = json.loads(settings.read_text())
    config["hooks"]["Setup"] = None
    settings.write_text(json.dumps(config))
    assert "hooks.Setup" in doctor("fault", 1)[0]


@needs_posix
def test_codex_hooks_wait_for_trust(cockpit, doctor, settings, home):
    cockpit("install", "--agent", "codex")
    (warning,) = doctor("warning")
    assert "not trusted" in warning
    with (home / ".codex/config.toml").open("a") as config:
        for registration in hooks_for("codex").events:
            event = "_".join(identifier_parts(registration.event))
            config.write(f'[hooks.state."/a/hooks.json:{event}:0:0"]\ntrusted_hash = "x"\n')
    assert doctor("warning") == []


def test_the_percent_variable_set_by_hand_is_warned_of(doctor, monkeypatch):
    monkeypatch.setenv(PERCENT_VARIABLE, "50")
    (warning,) = doctor("warning")
    assert "near 490k" in warning
    assert "--compact-at" in warning


@needs_posix
def test_the_percent_variable_set_by_install_is_not(cockpit, doctor, settings):
    cockpit("install", "--compact-at", "50%")
    assert doctor("warning") == []
    settings.write_text(settings.read_text().replace('"53"', '"60"'))
    assert any("set by hand" in line for line in doctor("warning"))


def test_a_recent_fault_of_the_app_is_mentioned(doctor, workspace):
    record_fault(workspace.paths, ZeroDivisionError("a session's words"))
    (warning,) = doctor("warning")
    (file,) = workspace.paths.logs.iterdir()
    assert "ZeroDivisionError" in warning
    assert str(file) in warning
    os.utime(file, (APRIL - 10**8,) * 2)
    assert doctor("warning") == []
