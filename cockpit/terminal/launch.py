"""Starting an agent for the person."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from typing import NoReturn

from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.terminal.tmux import Tmux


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

    def in_new_window(self, tmux: Tmux) -> None:
        tmux.new_window(self.located(), self.cwd)

    def in_place(self) -> NoReturn:
        """The command takes over this process and its terminal."""
        command = self.located()
        os.chdir(self.cwd)
        if sys.platform == "win32":  # where exec would give the console back to the shell
            sys.exit(subprocess.call(command))
        os.execv(command[0], command)
