import sys
import tomllib

import pytest

from cockpit.install import json_edit
from cockpit.install.commands import hook_words, shell_line

JSONC = """// my settings
{
  /* the look */
  "theme": "http://dark", // not too dark
  "%s": {
    "docs": { "command": "docs-server" } // keep this
    // and this
  }
}
"""
TOML = """# my settings
model = "gpt-5"  # the default

[mcp_servers.docs]
command = "docs-server"

# work only
[profiles.work]
model = "o3"
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("agent", "name", "key"),
    [
        ("gemini", ".gemini/settings.json", "mcpServers"),
        ("opencode", ".config/opencode/opencode.jsonc", "mcp"),
        ("qwen", ".qwen/settings.json", "mcpServers"),
        ("copilot", ".copilot/mcp-config.json", "mcpServers"),
    ],
)
def test_comments_in_json_survive(cockpit, file_at, home, agent, name, key, newline):
    file, before = file_at(name), (JSONC % key).replace("\n", newline)
    file.write(before)
    cockpit("install", "--agent", agent)
    text = file.path.read_text()
    assert list(json_edit.parse(text, comments=True)[key]) == ["docs", "cockpit"]
    for comment in ("my settings", "the look", "not too dark", "keep this", "and this"):
        assert comment in text
    assert not (home / ".claude").exists()
    cockpit("uninstall")
    assert file.path.read_bytes().decode() == before


@pytest.mark.parametrize(
    "before",
    [
        TOML,
        TOML.replace("\n", "\r\n"),
        TOML.replace("\n", "\r\n", 3),
        TOML.rstrip(),
        "",
        "[mcp_servers] # none yet\n",
        'mcp_servers.docs.command = "docs-server" # dotted\n',
        'mcp_servers = {docs = {command = "docs-server"}} # inline\n',
    ],
)
def test_comments_in_toml_survive(cockpit, file_at, before):
    file = file_at(".codex/config.toml")
    file.write(before)
    cockpit("install", "--agent", "codex")
    config = tomllib.loads(file.path.read_text())
    assert config["mcp_servers"].pop("cockpit")["args"][-1] == "mcp"
    assert config == {"mcp_servers": {}} | tomllib.loads(before)
    cockpit("uninstall")
    assert file.path.read_bytes().decode() == before


def test_what_was_written_after_our_table_stays(cockpit, file_at):
    file, later = file_at(".codex/config.toml"), '\n# trusted\n[projects."/a"]\ntrust = true\n'
    file.write(TOML)
    cockpit("install", "--agent", "codex")
    file.write(file.path.read_text() + later)
    cockpit("uninstall")
    assert file.path.read_text() == TOML + later


def test_a_server_added_by_hand_is_updated_and_keeps_its_options(cockpit, file_at):
    file = file_at(".codex/config.toml")
    file.write('[mcp_servers.cockpit]\ncommand = "cockpit"\nargs = ["mcp"]\ntimeout = 9 # slow\n')
    cockpit("install", "--agent", "codex")
    assert "timeout = 9 # slow" in file.path.read_text()
    assert tomllib.loads(file.path.read_text())["mcp_servers"]["cockpit"]["command"] != "cockpit"


def test_another_server_of_the_same_name_is_never_touched(cockpit, file_at):
    file, theirs = file_at(".qwen/settings.json"), {"mcpServers": {"cockpit": {"url": "http://a"}}}
    file.write(theirs)
    assert "another MCP server" in cockpit("install", "--all", exit_code=1).stderr
    cockpit("uninstall")
    assert file.read() == theirs


@pytest.mark.skipif(sys.platform == "win32", reason="these hooks need a POSIX shell")
def test_each_agent_gets_its_own_events_and_unit_of_time(cockpit, file_at):
    assert "trust the hooks" in cockpit("install", "--all").stdout
    codex = file_at(".codex/hooks.json").read()["hooks"]["Stop"][0]["hooks"][0]
    gemini = file_at(".gemini/settings.json").read()["hooks"]["AfterAgent"][0]["hooks"][0]
    assert gemini["timeout"] == 1000 * codex["timeout"]
    assert file_at(".codex/hooks.json").read()["hooks"]["SessionEnd"][0]["hooks"][0]["timeout"] == 3
    assert "run.py codex" in codex["command"]
    assert "run.py gemini" in gemini["command"]


@pytest.mark.parametrize(
    ("agent", "variable", "name"),
    [
        ("codex", "CODEX_HOME", "config.toml"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/opencode.json"),
        ("qwen", "QWEN_HOME", "settings.json"),
        ("copilot", "COPILOT_HOME", "mcp-config.json"),
    ],
)
def test_each_agents_variable_is_honoured(cockpit, home, monkeypatch, agent, variable, name):
    monkeypatch.setenv(variable, str(home / "moved"))
    cockpit("install", "--agent", agent)
    assert "cockpit" in (home / "moved" / name).read_text()


def test_a_plain_install_names_the_agents_that_are_not_wired(cockpit, home, monkeypatch):
    monkeypatch.setenv("PATH", "")
    (home / ".codex").mkdir()
    (home / ".qwen").mkdir()
    assert "Also found: Codex, Qwen Code." in cockpit("install").stdout
    assert list((home / ".codex").iterdir()) == []
    assert "Also found: Qwen Code." in cockpit("install", "--agent", "codex").stdout


def test_one_broken_file_does_not_stop_the_rest_of_an_uninstall(cockpit, file_at, settings):
    file_at(".qwen/settings.json").write("{ never wired")
    cockpit("install", "--agent", "claude", "--agent", "codex")
    codex = file_at(".codex/config.toml")
    codex.write(codex.path.read_text() + "[broken")
    message = cockpit("uninstall", exit_code=1).stderr
    assert "config.toml is not valid TOML" in message
    assert ".qwen" not in message
    assert not settings.path.exists()


def test_the_server_is_told_of_every_store_that_was_moved(cockpit, file_at, monkeypatch):
    moved = dict.fromkeys(["GROK_HOME", "OPENCODE_DB", "CLINE_DIR", "XDG_CONFIG_HOME"], "/moved")
    for name, value in {**moved, "SOME_TOKEN": "not for the file"}.items():
        monkeypatch.setenv(name, value)
    cockpit("install")
    told = file_at(".claude.json").read()["mcpServers"]["cockpit"]["env"]
    assert told.pop("COCKPIT_HOME")
    assert told == moved


def test_the_server_follows_the_hooks_to_another_data_folder(cockpit, file_at, monkeypatch):
    cockpit("install")
    monkeypatch.delenv("COCKPIT_HOME")
    cockpit("install")
    assert file_at(".claude.json").read()["mcpServers"]["cockpit"]["env"] == {}


def test_uninstall_names_the_files_that_were_wired_under_a_variable(cockpit, home, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(home / "work"))
    cockpit("install", "--agent", "codex")
    monkeypatch.delenv("CODEX_HOME")
    printed = cockpit("uninstall").stdout
    assert str(home / "work/config.toml") in printed
    assert (str(home / "work/hooks.json") in printed) == (sys.platform != "win32")
    assert "not installed" not in printed
    monkeypatch.setenv("CODEX_HOME", str(home / "work"))
    assert "still" not in cockpit("uninstall").stdout


@pytest.mark.parametrize(
    ("agent", "name"),
    [
        ("copilot", ".copilot/hooks/cockpit.json"),
        ("opencode", ".config/opencode/plugins/cockpit.js"),
    ],
)
def test_a_file_of_our_own_is_renewed_and_deleted_but_never_taken(
    cockpit, file_at, workspace, agent, name
):
    file = file_at(name)
    cockpit("install", "--agent", agent, "--rules")
    written = file.path.read_text()
    file.write(written.replace("/cockpit/hook/", "/old/cockpit/hook/").replace("\n", "\r\n"))
    assert "updated (" in cockpit("install", "--agent", agent).stdout
    assert file.path.read_text() == written
    assert "--rules" in written
    (workspace.paths.data / "install.json").unlink()
    cockpit("uninstall")
    assert not file.path.exists()

    file.write("my own notes on cockpit")
    assert "rename yours" in cockpit("install", "--agent", agent, exit_code=1).stderr
    cockpit("uninstall")
    assert file.path.read_text() == "my own notes on cockpit"


def test_the_windows_command_opens_no_word_with_a_quote_and_is_known_again():
    python, script = "C:/Users/Jo O'Neil/python.exe", "C:/a,b/cockpit/hook/run.py"
    words = [python, "-I", "-S", script, "claude", "C:/자료", "//host/$x"]
    line = shell_line(words, "win32")
    assert line == (
        """C:/'Users/Jo O'"'"'Neil/python.exe' -I -S C:/'a,b/cockpit/hook/run.py' """
        """claude C:/'자료' /'/host/$x' ; exit 0"""
    )
    assert hook_words(line) == words
