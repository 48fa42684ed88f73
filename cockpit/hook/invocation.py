"""How the hook was called: its command line, and the folders that follow from it."""

import os

from cockpit.state.logfile import LogFile


class Invocation:
    def __init__(self, arguments: list[str]) -> None:
        self.mode, self.data, self.config, *flags = arguments
        if home := os.environ.get("COCKPIT_HOME"):
            self.data = os.path.abspath(os.path.expanduser(home))
            self.config = os.path.join(self.data, "config.toml")
        self.state = os.path.join(self.data, "state")
        self.rules = "--rules" in flags
        self.wrap = flags[flags.index("--wrap") + 1] if "--wrap" in flags[:-1] else ""

    def log(self, name: str) -> LogFile:
        return LogFile(os.path.join(self.data, "logs", name))
