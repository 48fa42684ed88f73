import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cockpit.install.commands import hook_words, stable_path
from cockpit.parsers.hooks import hooks_for
from support.stores import write_file
from support.transcripts import Claude

THEIR_HOOK = {"matcher": "Edit", "hooks": [{"type": "command", "command": "fmt"}]}
THEIRS = {
    "model": "opus",
    "hooks": {"PostToolUse": [THEIR_HOOK], "Stop": []},
    "statusLine": {"type": "command", "command": "echo 'it''s' \"$PWD\" | cut -c1-4", "padding": 1},
    "env": {},
    "unknown": {"이름": [1.0, None]},
}
needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="links, modes and sh")


def commands(settings, event):
    return [x["command"] for group in settings.read()["hooks"][event] for x in group["hooks"]]


def test_every_event_gets_one_entry_after_the_persons_own(cockpit, settings):
    settings.write(THEIRS)
    cockpit("install")
    for registration in (x for x in hooks_for("claude").events if not x.only_with):
        assert sum("run.py" in x for x in commands(settings, registration.event)) == 1
    assert settings.read()["hooks"]["PostToolUse"][0] == THEIR_HOOK
    assert list(settings.read()) == list(THEIRS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("indent", [None, 4, "\t"])
def test_uninstall_gives_back_the_same_bytes(cockpit, settings, encoding, newline, indent):
    settings.write("")
    text = json.dumps(THEIRS, indent=indent, ensure_ascii=False) + "\n"
    settings.path.write_bytes(before := text.replace("\n", newline).encode(encoding))
    cockpit("install", "--statusline", "--rules", "--compact-at", "50%")
    installed = settings.path.read_bytes().decode(encoding)
    assert installed.count("\n") == installed.count(newline)
    assert "SessionStart" in json.loads(installed)["hooks"]
    cockpit("uninstall")
    assert settings.path.read_bytes() == before


def test_uninstall_leaves_nothing_in_a_new_home_and_keeps_the_data(cockpit, home, workspace):
    cockpit("install", "--all")
    workspace.paths.archive.write_text("kept")
    cockpit("uninstall")
    assert list(home.iterdir()) == []
    assert workspace.paths.archive.read_text() == "kept"
    assert "not installed" in cockpit("uninstall").stdout


def test_a_second_install_changes_nothing_and_keeps_the_choices(cockpit, settings, workspace):
    settings.write(THEIRS)
    cockpit("install", "--statusline", "--rules", "--compact-at", "100k")
    once = settings.path.read_bytes()
    assert "added" not in cockpit("install").stdout
    assert settings.path.read_bytes() == once
    assert len(list(workspace.paths.backups.glob("claude/*"))) == 1
    cockpit("install", "--no-rules", "--no-statusline", "--compact-at", "off")
    assert "--rules" not in commands(settings, "SessionStart")[0]
    assert settings.read() | {"hooks": None} == THEIRS | {"hooks": None}


def test_stale_and_doubled_entries_are_repaired(cockpit, settings):
    stale = {"type": "command", "command": "/old/python -I -S /old/cockpit/hook/run.py claude a b"}
    mine = THEIR_HOOK["hooks"][0]
    hooks = {"Stop": [{"hooks": [stale, mine]}, {"hooks": [stale]}], "Setup": [{"hooks": [stale]}]}
    settings.write({"hooks": hooks})
    assert "updated" in cockpit("install").stdout
    assert "/old/" not in settings.path.read_text()
    assert commands(settings, "Stop") == [*commands(settings, "SessionEnd"), "fmt"]
    cockpit("uninstall")
    assert settings.read() == {"hooks": {"Stop": [{"hooks": [mine]}]}}


def test_a_hook_that_only_mentions_cockpit_is_the_persons(cockpit, settings):
    theirs = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "cockpit index"}]}]}}
    settings.write(theirs)
    cockpit("install")
    cockpit("uninstall")
    assert settings.read() == theirs


def test_the_status_line_is_added_only_where_there_is_none_or_on_request(cockpit, settings):
    settings.write(THEIRS)
    assert "--statusline" in cockpit("install").stdout
    assert settings.read()["statusLine"] == THEIRS["statusLine"]
    cockpit("install", "--statusline")
    line = settings.read()["statusLine"]
    assert hook_words(line)[-2:] == ["--wrap", THEIRS["statusLine"]["command"]]
    assert line["padding"] == 1
    settings.write({})
    cockpit("install")
    assert " statusline " in settings.read()["statusLine"]["command"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"model": "opus",}', "trailing comma"),
        ('// mine\n{"model": "opus"}', "comment"),
        ('{"model": ', "line 1"),
        ('{"a": NaN}', "NaN"),
        ("[]", "object"),
        pytest.param("[" * 100_000, "nested", id="deep"),
        pytest.param('{"a":' + "[" * 600 + "]" * 600 + "}", "100 levels", id="deep but valid"),
        ("// only this\n", "comment"),
        ({"hooks": {"Stop": [{"hooks": [{"type": "http", "timeout": "5"}]}]}}, "timeout"),
        ({"hooks": None}, '"hooks" must be an object'),
        ({"hooks": {"Stop": {}}}, "hooks.Stop must be a list"),
        ({"hooks": {"Setup": [{"hooks": None}]}}, "hooks.Setup[0]"),
        ({"hooks": {"Stop": [{"matcher": 1, "hooks": []}]}}, "matcher"),
        ({"hooks": {"Stop": [{"hooks": [{"type": "command"}]}]}}, '"command"'),
    ],
)
def test_a_broken_file_is_explained_and_nothing_is_written(cockpit, settings, home, content, cause):
    settings.write(content)
    before = settings.path.read_bytes()
    message = cockpit("install", "--all", exit_code=1).stderr
    assert str(settings.path) in message
    assert cause in message
    assert settings.path.read_bytes() == before
    assert [path.name for path in home.iterdir()] == [".claude"]


@pytest.fixture
def ran_with(home, monkeypatch):
    """Leaves a transcript by that version of Claude Code, whose program is not on PATH."""
    monkeypatch.setenv("PATH", "")
    return lambda version: Claude(home).record({"type": "user", "version": version})


@pytest.mark.parametrize(
    ("version", "unknown"),
    [
        ("2.0.42", {"SubagentStart", "PermissionRequest", "PostToolUseFailure", "Interrupt"}),
        ("2.0.45", {"PostToolUseFailure", "Interrupt"}),
        ("2.1.334", {"Interrupt"}),
        ("2.10.0", set()),
        ("next", set()),
    ],
)
def test_only_the_events_that_the_version_knows_are_written(
    cockpit, settings, ran_with, version, unknown
):
    cockpit("install")
    every = set(settings.read()["hooks"])
    ran_with(version)
    cockpit("install")
    batch = every & {"PostToolBatch"} if unknown else set()  # the newest, and not on Windows
    assert every - set(settings.read()["hooks"]) == unknown | batch


@needs_posix
@pytest.mark.parametrize(
    "program",
    ["claude/versions/2.0.42", "Caskroom/claude-code/2.0.42/claude", "npm/bin/claude.exe"],
)
def test_the_program_outranks_the_transcripts(
    cockpit, settings, home, ran_with, monkeypatch, program
):
    ran_with("2.1.358")
    package = {"name": "@anthropic-ai/claude-code", "version": "2.0.42"}
    write_file(home / "npm/package.json", json.dumps(package))
    write_file(home / program, "").chmod(0o700)
    (home / "bin").mkdir()
    (home / "bin/claude").symlink_to(home / program)
    monkeypatch.setenv("PATH", str(home / "bin"))
    cockpit("install")
    assert "PermissionRequest" not in settings.read()["hooks"]


def test_an_unknown_event_is_refused_only_where_it_would_void_the_file(cockpit, settings, ran_with):
    theirs = {"hooks": {"Later": [THEIR_HOOK], "Stop": [{"hooks": [{"type": "newer"}]}]}}
    settings.write(theirs)
    cockpit("install")
    ran_with("2.1.100")
    assert '"Later" makes Claude Code 2.1.100 ignore' in cockpit("install", exit_code=1).stderr
    cockpit("install", "--force")
    assert settings.read()["hooks"]["Later"] == [THEIR_HOOK]


@needs_posix
def test_a_link_and_a_mode_stay_and_the_backup_is_private(cockpit, settings, file_at, workspace):
    target = file_at("dotfiles/claude.json")
    target.write(THEIRS)
    target.path.chmod(0o640)
    before = target.path.read_bytes()
    settings.path.parent.mkdir()
    settings.path.symlink_to(target.path)
    printed = cockpit("install").stdout
    assert settings.path.is_symlink()
    assert target.path.stat().st_mode & 0o777 == 0o640
    (backup,) = workspace.paths.backups.glob("claude/*")
    assert str(backup) in printed
    assert (backup.read_bytes(), backup.stat().st_mode & 0o777) == (before, 0o600)


def test_a_read_only_file_is_refused(cockpit, settings):
    settings.write(THEIRS)
    settings.path.chmod(0o444)
    assert "read-only" in cockpit("install", exit_code=1).stderr
    assert settings.read() == THEIRS


def test_a_dry_run_shows_the_change_without_secrets(cockpit, settings, home, workspace):
    key = "sk-ant-" + "a1B2" * 12
    settings.write(json.dumps({"env": {"ANTHROPIC_API_KEY": key}}))
    printed = cockpit("install", "--dry-run").stdout
    assert "run.py" in printed
    assert key not in printed
    assert list(settings.read()) == ["env"]
    assert not (home / ".claude.json").exists()
    assert not workspace.paths.data.exists()


def test_a_dry_uninstall_removes_nothing(cockpit, settings):
    cockpit("install")
    installed = settings.path.read_bytes()
    assert "removed" in cockpit("uninstall", "--dry-run").stdout
    assert settings.path.read_bytes() == installed


def test_the_config_variable_moves_both_files(cockpit, home, file_at, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "moved"))
    cockpit("install")
    assert "hooks" in file_at("moved/settings.json").read()
    server = file_at("moved/.claude.json").read()["mcpServers"]["cockpit"]
    assert (server["type"], server["args"][-1]) == ("stdio", "mcp")
    assert server["env"]["CLAUDE_CONFIG_DIR"] == str(home / "moved")
    assert [path.name for path in home.iterdir()] == ["moved"]


@needs_posix
def test_the_command_runs_from_an_awkward_path_and_once_the_package_is_gone(
    cockpit, settings, home, monkeypatch
):
    own = home / "it's my $HOME"
    monkeypatch.setenv("COCKPIT_HOME", str(own))
    cockpit("install")
    monkeypatch.delenv("COCKPIT_HOME")
    (command,) = commands(settings, "SessionStart")
    payload = json.dumps({"session_id": "s1", "hook_event_name": "SessionStart"}).encode()
    subprocess.run(["sh", "-c", command], input=payload, check=True)
    assert list(own.glob("state/s1*.json"))
    shutil.rmtree(own)
    gone = command.replace("run.py", "gone.py")
    assert subprocess.run(["sh", "-c", gone], capture_output=True, check=False).returncode == 0


def test_a_homebrew_version_folder_gives_way_to_its_link(home):
    linked = home / "opt/cockpit/bin/python"
    linked.parent.mkdir(parents=True)
    linked.touch()
    assert Path(stable_path(home / "Cellar/cockpit/0.1.0/bin/python")) == linked


def test_uninstall_works_with_broken_cockpit_settings(cockpit, settings, workspace):
    cockpit("install")
    workspace.paths.config.write_text("not toml")
    cockpit("uninstall")
    assert not settings.path.exists()


def test_old_backups_go_but_the_first_stays(cockpit, settings, workspace):
    settings.write(THEIRS)
    for turn in range(14):
        cockpit("install", "--rules" if turn % 2 else "--no-rules")
    backups = sorted(workspace.paths.backups.glob("claude/*"))
    assert len(backups) == 11
    assert json.loads(backups[0].read_bytes()) == THEIRS


@pytest.mark.skipif(os.name != "posix", reason="it is not registered on Windows")
@pytest.mark.parametrize("response", ["100% $(ok) \\n", "<tool_use_error>100% \\n"])
def test_a_batch_starts_the_hook_only_after_a_call_with_bad_arguments(
    cockpit, settings, workspace, response
):
    cockpit("install")
    (command,) = commands(settings, "PostToolBatch")
    calls = [{"tool_name": "Skill", "tool_response": response}]
    payload = {"session_id": "s", "hook_event_name": "PostToolBatch", "tool_calls": calls}
    subprocess.run(["sh", "-c", command], input=json.dumps(payload).encode(), check=True)
    assert workspace.paths.state.exists() == response.startswith("<")
    assert "PostToolBatch" not in cockpit("install", "--dry-run").stdout
