"""Starting an agent for the person."""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from typing import NoReturn

from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.parsers import all_parsers
from cockpit.parsers.base import Places
from cockpit.terminal.tmux import Tmux

# A new window has its tmux server's environment. The caller's goes through a private file,
# for it holds keys that a command line would show to every user.
_STARTER = """
import json, os, signal, sys
with open(sys.argv[1]) as file:
    command, environ = json.load(file)
os.unlink(sys.argv[1])
own = {name: value for name, value in os.environ.items() if name.startswith(("TMUX", "TERM"))}
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
os.execve(command[0], command, environ | own | {"PWD": os.getcwd()})
"""


class Launch(Struct, frozen=True):
    command: list[str]
    cwd: str

    def located(self) -> list[str]:
        """The command with its program's full path. Raises CockpitError if it cannot run."""
        if not os.path.isdir(self.cwd):
            raise CockpitError(f"the folder {self.cwd} is gone")
        if not (program := shutil.which(self.command[0])):
            raise CockpitError(f"{self.command[0]} is not on PATH")
        return [os.path.abspath(program), *self.command[1:]]

    def typed(self, places: Places) -> str:
        """As one would type it: in a POSIX shell or, on Windows without one, in PowerShell."""
        if places.platform != "win32" or "SHELL" in places.environ:
            return f"cd {shlex.quote(self.cwd)} && {shlex.join(self.command)}"
        # PowerShell takes curly quotes for straight ones.
        cwd, *words = (
            re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", x) for x in (self.cwd, *self.command)
        )
        command = " ".join(f"'{word}'" for word in words)
        return f"Set-Location -LiteralPath '{cwd}'; if ($?) {{ & {command} }}"

    def in_new_window(self, tmux: Tmux) -> None:
        orders = [self.located(), _environment()]
        with tempfile.NamedTemporaryFile("w", prefix="cockpit-", delete=False) as file:
            json.dump(orders, file)
        try:
            tmux.new_window([sys.executable, "-I", "-S", "-c", _STARTER, file.name], self.cwd)
        except CockpitError:
            os.unlink(file.name)
            raise

    def in_place(self) -> NoReturn:
        """The command takes over this process and its terminal."""
        command = self.located()
        os.chdir(self.cwd)
        if sys.platform == "win32":  # where exec would give the console back to the shell
            sys.exit(subprocess.call(command, env=_environment()))
        os.execve(command[0], command, _environment())


def _environment() -> dict[str, str]:
    """This process's, less what would make the agent think that another one runs it."""
    marks = {
        x for agent in all_parsers() for x in (agent.session_variable, *agent.nesting_variables)
    }
    return {name: value for name, value in os.environ.items() if name not in marks}
