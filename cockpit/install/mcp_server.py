"""The entry that makes an agent start `cockpit mcp`."""

from __future__ import annotations

from cockpit.install.commands import is_server_command, server_command
from cockpit.install.config_file import Config, UnfitError, table_at
from cockpit.install.part import Choices, Part, drop_if_emptied
from cockpit.install.receipt import Receipt
from cockpit.parsers.shared.values import as_object
from cockpit.parsers.wiring import moving_variables

SERVER_NAME = "cockpit"
_OWN_FOLDER = "COCKPIT_HOME"


class McpServer(Part):
    name = "MCP server"

    def ours(self, config: Config, receipt: Receipt) -> Config | None:
        entry = as_object(as_object(config.get(self.wiring.server_key)).get(SERVER_NAME))
        return entry if is_server_command(self.command_of(entry)) else None

    def add(self, config: Config, receipt: Receipt, choices: Choices) -> None:
        servers = table_at(config, self.wiring.server_key)
        if SERVER_NAME in servers and not self.ours(config, receipt):
            raise UnfitError(f'another MCP server is named "{SERVER_NAME}"; rename it')
        # What the person added to our entry, such as a timeout, stays.
        entry = self.wiring.server_defaults | servers.get(SERVER_NAME, {})
        entry |= self.wiring.launch(server_command())
        kept = {k: v for k, v in self.environment_of(entry).items() if k != _OWN_FOLDER}
        if (environment := kept | self._places()) or self.wiring.environment_key in entry:
            entry[self.wiring.environment_key] = environment
        servers[SERVER_NAME] = entry

    def remove(self, config: Config, receipt: Receipt) -> None:
        if self.ours(config, receipt):
            del config[self.wiring.server_key][SERVER_NAME]
            drop_if_emptied(config, self.wiring.server_key, receipt)

    def command_of(self, entry: Config) -> list[str]:
        pieces = (entry.get("command", []), entry.get("args", []))
        return [str(word) for x in pieces for word in (x if isinstance(x, list) else [x])]

    def environment_of(self, entry: Config) -> Config:
        return as_object(entry.get(self.wiring.environment_key))

    def _places(self) -> dict[str, str]:
        """The variables that say where things are, for an agent may pass on no environment."""
        places = moving_variables(self.wiring.places)
        if self.wiring.places.environ.get(_OWN_FOLDER):
            places[_OWN_FOLDER] = str(self.paths.data)
        return places
