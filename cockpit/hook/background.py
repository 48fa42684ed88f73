"""Work that the agent must not wait for, in processes that outlive the hook."""

import json
import os
import sys

from cockpit.hook.invocation import Invocation
from cockpit.hook.payload import Payload

DIGEST_MODE = "digest"  # a MODE of run.py that only the hook itself uses


def start_index(invocation: Invocation) -> None:
    """Takes the session into the archive, also for someone who never opens the app."""
    data, config = invocation.data, invocation.config
    folders = {"COCKPIT_HOME": data}
    if os.path.normpath(config) != os.path.normpath(os.path.join(data, "config.toml")):
        folders = {
            "XDG_DATA_HOME": os.path.dirname(data),
            "XDG_CONFIG_HOME": os.path.dirname(os.path.dirname(config)),
        }
    _detach(["-m", "cockpit", "index"], folders)


def start_digest(invocation: Invocation, payload: Payload) -> None:
    script = os.path.join(os.path.dirname(__file__), "run.py")
    session = json.dumps(payload.session)
    _detach(["-S", script, DIGEST_MODE, invocation.data, invocation.config, session], {})


def _detach(arguments: list[str], variables: dict[str, str]) -> None:
    import contextlib
    import subprocess

    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        flags |= subprocess.IDLE_PRIORITY_CLASS
    child = subprocess.Popen(
        [sys.executable, "-I", *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | variables,
        start_new_session=True,
        creationflags=flags,
    )
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, child.pid, 15)
