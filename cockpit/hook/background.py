"""Work that the agent must not wait for, in processes that outlive the hook."""

import json
import os
import sys

from cockpit.hook.invocation import Invocation
from cockpit.parsers.hooks import Occasion
from cockpit.state.sessions import State

DIGEST_MODE = "digest"  # a MODE of run.py that only the hook itself uses
_REFRESH_SECONDS = 30
_REFRESH_SECONDS_WHEN_STUCK = 3


def is_digest_due(state: State, occasion: Occasion, now: float) -> bool:
    """Whether to advance the digest now, as a long turn has no rarer occasion. Notes a yes."""
    pause = _REFRESH_SECONDS_WHEN_STUCK if state.stuck else _REFRESH_SECONDS
    is_fresh = state.digested is not None and 0 <= now - state.digested < pause
    # Until a handler has set the language, the session may be one to keep off the record.
    if is_fresh or not state.language or occasion.kind not in ("start", "prompt", "call", "stop"):
        return False
    state.digested = now
    return True


def start_index(invocation: Invocation) -> None:
    """Takes the session into the archive, also for someone who never opens the app."""
    data, config = invocation.data, invocation.config
    folders = {"COCKPIT_HOME": data}
    if os.path.normpath(config) != os.path.normpath(os.path.join(data, "config.toml")):
        folders = {
            "XDG_DATA_HOME": os.path.dirname(data),
            "XDG_CONFIG_HOME": os.path.dirname(os.path.dirname(config)),
        }
    _detach(["-m", "cockpit", "index", "--figures"], folders)


def start_digest(invocation: Invocation, session: str) -> None:
    script = os.path.join(os.path.dirname(__file__), "run.py")
    _detach(
        ["-S", script, DIGEST_MODE, invocation.data, invocation.config, json.dumps(session)], {}
    )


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
