"""The entry that makes an agent start `cockpit mcp`."""

from __future__ import annotations

from cockpit.install.commands import is_server_command, server_command
from cockpit.install.config_file import Config, UnfitError, table_at
from cockpit.install.part import Choices, Part, drop_if_emptied
from cockpit.install.receipt import FileReceipt
from cockpit.parsers.shared.values import as_object
from cockpit.parsers.variables import moving_variables
from cockpit.workspace import Workspace

SERVER_NAME = "cockpit"
_OWN_FOLDER = "COCKPIT_HOME"


class McpServer(Part):
    """`key` holds the agent's servers. `defaults` are the other keys that it wants in an entry."""

    name = "MCP server"
    environment_key = "env"

    def __init__(self, workspace: Workspace, key: str = "mcpServers", **defaults: object) -> None:
        super().__init__(workspace)
        self.key, self.defaults = key, defaults

    def ours(self, config: Config, receipt: FileReceipt) -> Config | None:
        entry = as_object(as_object(config.get(self.key)).get(SERVER_NAME))
        return entry if is_server_command(self.command_of(entry)) else None

    def add(self, config: Config, receipt: FileReceipt, choices: Choices) -> None:
        servers = table_at(config, self.key)
        if SERVER_NAME in servers and not self.ours(config, receipt):
            raise UnfitError(f'another MCP server is named "{SERVER_NAME}"; rename it')
        # What the person added to our entry, such as a timeout, stays.
        entry = self.defaults | servers.get(SERVER_NAME, {}) | self._launch(server_command())
        kept = {k: v for k, v in self.environment_of(entry).items() if k != _OWN_FOLDER}
        if (environment := kept | self._places()) or self.environment_key in entry:
            entry[self.environment_key] = environment
        servers[SERVER_NAME] = entry

    def remove(self, config: Config, receipt: FileReceipt) -> None:
        if self.ours(config, receipt):
            del config[self.key][SERVER_NAME]
            drop_if_emptied(config, self.key, receipt)

    def command_of(self, entry: Config) -> list[str]:
        pieces = (entry.get("command", []), entry.get("args", []))
        return [str(word) for x in pieces for word in (x if isinstance(x, list) else [x])]

    def environment_of(self, entry: Config) -> dict[str, str]:
        return as_object(entry.get(self.environment_key))

    def _launch(self, command: list[str]) -> Config:
        return {"command": command[0], "args": command[1:]}

    def _places(self) -> dict[str, str]:
        """Some agents start a server with a bare environment. It must find what the shell does."""
        places = moving_variables(self.workspace.places)
        if self.workspace.places.environ.get(_OWN_FOLDER):
            places[_OWN_FOLDER] = str(self.workspace.paths.data)
        return places


class OpencodeServer(McpServer):
    environment_key = "environment"

    def _launch(self, command: list[str]) -> Config:
        return {"command": command}
