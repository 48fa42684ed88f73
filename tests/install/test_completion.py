"""The printed scripts, loaded in the real shells."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TYPING = {
    "bash": """eval "$(cockpit completion bash)"
        COMP_WORDS=(cockpit unin) COMP_CWORD=1
        _cockpit_completion cockpit; echo $COMPREPLY""",
    "zsh": """eval "$(cockpit completion zsh)"
        _describe() { print $completions_with_descriptions }
        words=(cockpit unin) CURRENT=2
        $_comps[cockpit]""",
    "fish": "cockpit completion fish | source; complete -C 'cockpit unin'",
}


@pytest.mark.parametrize("shell", TYPING)
def test_a_shell_with_no_settings_completes_a_command(shell, monkeypatch):
    if sys.platform != "linux" or not shutil.which(shell):
        pytest.skip(f"needs {shell} on Linux")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    done = subprocess.run([shell, "-c", TYPING[shell]], capture_output=True, text=True, check=False)
    assert (done.stdout[:9], done.stderr) == ("uninstall", "")
