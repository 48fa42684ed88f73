"""How the hook was started: its command line, its folders, and an interpreter with no `site`."""

import os
import sys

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


def enable_libraries() -> None:
    """Makes installed packages importable. `site` would too, but costs an interpreter start."""
    if not sys.flags.no_site:
        return
    root = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    environment = os.path.dirname(os.path.dirname(sys.executable))
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    for folder in (
        root,
        os.path.join(environment, "lib", version, "site-packages"),
        os.path.join(environment, "Lib", "site-packages"),
    ):
        if os.path.isdir(os.path.join(folder, "msgspec")):
            if folder not in sys.path:
                sys.path.append(folder)
            return
    import site

    site.main()
