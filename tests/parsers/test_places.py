"""Stores are found on every system, through each agent's variable, and from lossy names."""

import os

import pytest

from cockpit.parsers.shared.folders import dashed, folder_above, folder_named, path_of_uri
from support.stores import FIXTURES, find


def move(home, fixture, old, new):
    FIXTURES[fixture].write(home)
    (home / new).parent.mkdir(parents=True, exist_ok=True)
    (home / old).rename(home / new)
    return FIXTURES[fixture].agent


@pytest.mark.parametrize(
    ("fixture", "variable", "usual", "below"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", ".claude", ""),
        ("codex", "CODEX_HOME", ".codex", ""),
        ("gemini", "GEMINI_CLI_HOME", ".gemini", ".gemini"),
        ("opencode", "XDG_DATA_HOME", ".local/share", ""),
        ("opencode", "OPENCODE_DB", ".local/share/opencode/opencode.db", ""),
        ("cursor", "CURSOR_DATA_DIR", ".cursor", ""),
        ("cursor-store", "CURSOR_CONFIG_DIR", ".cursor", ""),
        ("goose", "XDG_DATA_HOME", ".local/share", ""),
        ("goose", "GOOSE_PATH_ROOT", ".local/share/goose", "data"),
        ("kilo", "KILO_DB", ".local/share/kilo/kilo.db", ""),
        ("droid", "FACTORY_HOME_OVERRIDE", ".factory", ".factory"),
        ("continue", "CONTINUE_GLOBAL_DIR", ".continue", ""),
        ("vibe", "VIBE_HOME", ".vibe", ""),
        ("hermes", "HERMES_HOME", ".hermes", ""),
        ("cursor-ide", "XDG_CONFIG_HOME", ".config", ""),
        ("antigravity", "GEMINI_HOME", ".gemini", ""),
        ("grok", "GROK_HOME", ".grok", ""),
        ("qwen", "QWEN_HOME", ".qwen", ""),
        ("qwen", "QWEN_RUNTIME_DIR", ".qwen", ""),
        ("copilot", "COPILOT_HOME", ".copilot", ""),
        ("pi", "PI_CODING_AGENT_DIR", ".pi/agent", ""),
        ("pi", "PI_CODING_AGENT_SESSION_DIR", ".pi/agent/sessions/--work-shop--", ""),
        ("kimi", "KIMI_CODE_HOME", ".kimi-code", ""),
        ("kimi-cli", "KIMI_SHARE_DIR", ".kimi", ""),
        ("cline", "CLINE_DIR", ".cline", ""),
        ("cline", "CLINE_DATA_DIR", ".cline/data", ""),
        ("cline", "CLINE_SESSION_DATA_DIR", ".cline/data/sessions", ""),
    ],
)
def test_an_agents_own_variable_moves_its_store(home, fixture, variable, usual, below):
    agent = move(home, fixture, usual, f"moved/{below}")
    assert find(agent, home) == []
    for value in (str(home / "moved"), "~/moved"):
        assert len(find(agent, home, environ={variable: value})) == 1


@pytest.mark.parametrize(
    ("fixture", "platform", "usual", "there"),
    [
        ("claude", "linux", ".claude", ".config/claude"),
        ("gemini", "darwin", ".gemini", ".cache/.gemini"),
        ("goose", "win32", ".local/share/goose", "AppData/Roaming/Block/goose/data"),
        ("hermes", "win32", ".hermes", "AppData/Local/hermes"),
        ("cursor-ide", "darwin", ".config", "Library/Application Support"),
        ("cursor-ide", "win32", ".config", "AppData/Roaming"),
        ("cline-task", "darwin", ".config/Code", "Library/Application Support/VSCodium"),
        ("cline-task", "win32", ".config/Code", "AppData/Roaming/Code - Insiders"),
        ("cline-task", "linux", ".config/Code", ".vscode-server/data"),
        ("cline-task", "linux", ".config/Code", ".vscode-server-insiders/data"),
        ("cline-task", "linux", ".config/Code", ".windsurf-server/data"),
        ("cline-task", "linux", ".config/Code", ".local/share/code-server"),
        ("cline-task", "linux", ".config/Code", ".config/Another Editor"),
    ],
)
def test_a_systems_own_place_is_found_there_and_in_a_copy(home, fixture, platform, usual, there):
    agent = move(home, fixture, usual, there)
    assert len(find(agent, home, platform=platform)) == len(find(agent, home, is_copy=True)) == 1


@pytest.mark.parametrize("name", ["claude", "codex", "gemini", "cursor", "grok", "pi", "cline"])
def test_a_configured_root_may_be_the_agents_folder_itself(home, name):
    store = home / FIXTURES[name].write(home).relative_to(home).parts[0]
    assert len(find(name, store, is_copy=True)) == 1


@pytest.mark.parametrize(
    "folder", ["my-app", "my/app-v2", "a_b/.hidden/c d", "한글/app", "app/상점"]
)
def test_a_dashed_name_is_resolved_against_the_file_system(tmp_path_factory, folder):
    top = tmp_path_factory.mktemp("projects")  # named apart from the thousands of test_* beside it
    for made in (folder, "my/other", "app/두개더"):
        (top / made).mkdir(parents=True)
    assert folder_named(dashed(str(top / folder))) == str(top / folder)


def test_a_folder_that_is_gone_is_placed_in_the_deepest_that_is_left(tmp_path_factory):
    top = tmp_path_factory.mktemp("projects")
    assert folder_named(f"-{dashed(str(top))}-my-app--") == str(top / "my-app")


@pytest.mark.parametrize(
    ("name", "folder"),
    [
        ("-Users-nobody9-my-app", "/Users/nobody9/my-app"),
        ("C--Users-nobody9-my-app", "C:\\Users\\nobody9\\my-app"),
        ("c-Users-nobody9-app", "C:\\Users\\nobody9\\app"),
        ("nowhere9-app", ""),
        ("", ""),
    ],
)
@pytest.mark.skipif(os.name == "nt", reason="a name there has a drive")
def test_a_name_from_another_machine_gives_a_home_folders_shape_or_nothing(name, folder):
    assert folder_named(name) == folder


def test_a_walk_up_a_path_of_any_system_ends_at_its_root():
    seen = []
    assert folder_above(["C:\\work\\a.py", "relative/b.py", "/c.py"], seen.append) == ""
    assert seen == ["C:\\work\\a.py", "C:\\work", "C:\\", "/c.py", "/"]


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///work/my%20shop", "/work/my shop"),
        ("file:///c%3A/work/shop", "c:\\work\\shop"),
        ("vscode-remote://ssh-remote%2Bbox/work/shop", "/work/shop"),
        ("file://[", ""),
    ],
)
def test_an_editors_address_becomes_a_path(uri, path):
    assert path_of_uri(uri) == path
