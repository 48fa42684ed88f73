"""Running what an agent is wired to run. Each probe raises ProbeError with the cause."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from collections.abc import Mapping
from itertools import takewhile
from typing import TextIO, cast

import anyio
from mcp import Client, StdioServerParameters, stdio_client

from cockpit.install.status_line import WRAP
from cockpit.parsers.hooks import PROBE
from cockpit.parsers.shared.values import embedded_object
from cockpit.text.display import one_line

_SECONDS = 30


class ProbeError(Exception):
    pass


def probe_hook(words: list[str]) -> str:
    """Returns the version of cockpit that answered."""
    printed = _run(words, {"hook_event_name": PROBE}, os.environ)
    if not (version := embedded_object(printed).get("cockpit")):
        raise ProbeError(f"it answered {one_line(printed, 80)!r}")
    return str(version)


def probe_status_line(words: list[str]) -> None:
    """Runs our own line alone, and throws away the state that it saves."""
    ours = takewhile(lambda word: word != WRAP, words)
    with tempfile.TemporaryDirectory() as scratch:
        environ = {**os.environ, "COCKPIT_HOME": scratch}
        _run(list(ours), {"session_id": "probe"}, environ)


def probe_server(command: list[str], environ: dict[str, str]) -> int:
    """Returns the number of its tools."""
    server = StdioServerParameters(command=command[0], args=command[1:], env=environ)
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as errors:

        async def count_tools() -> int:
            with anyio.fail_after(_SECONDS):
                async with Client(stdio_client(server, cast(TextIO, errors))) as client:
                    return len((await client.list_tools()).tools)

        try:
            return anyio.run(count_tools)
        except TimeoutError:
            raise ProbeError(f"no answer in {_SECONDS} s") from None
        except OSError as error:
            raise ProbeError(f"{command[0]}: {error.strerror}") from None
        except Exception:  # the SDK reports a server's exit in several ways
            errors.seek(0)
            raise ProbeError(_last_line(errors.read()) or "it exited without a word") from None


def _run(words: list[str], payload: Mapping[str, str], environ: Mapping[str, str]) -> str:
    try:
        done = subprocess.run(
            [os.path.expandvars(os.path.expanduser(word)) for word in words],  # edited by hand
            input=json.dumps(payload),
            env=environ,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ProbeError(str(error)) from None
    if not done.stdout.strip():
        raise ProbeError(_last_line(done.stderr) or "it printed nothing; see the hook log below")
    return done.stdout


def _last_line(text: str) -> str:
    return one_line(text.strip().rpartition("\n")[2], 300)
