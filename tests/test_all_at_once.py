"""Two apps, three MCP servers and fifty hooks share one data folder."""

import asyncio
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

from mcp import Client, StdioServerParameters

from cockpit.history.catch_up import catch_up
from cockpit.state.log import read_faults
from support.app import NOW, running, shows
from support.history import everything
from support.hooks import Hooked
from support.transcripts import Claude, Codex


async def app_sees_it_all(workspace):
    async with running(workspace, index=True) as pilot:
        await shows(pilot, "Bash 50")
        await pilot.press("/", *"zeppelin")
        await shows(pilot, "closerows")
        return pilot.app.snapshot.problems


async def server_recalls():
    command = {"command": sys.executable, "args": ["-m", "cockpit", "mcp"], "env": dict(os.environ)}
    async with Client(StdioServerParameters(**command)) as client:
        text = "Partial"
        while "Partial" in text:
            text = (await client.call_tool("recall", {"query": "zeppelin"})).content[0].text
        return "closerows" in text


def hooks_nudge(talk):
    hook = Hooked(talk)
    hook.start()
    with ThreadPoolExecutor(50) as pool:
        calls = [pool.submit(hook.call) for _ in range(50) if talk.bash("ls")]
        return sum("/compact" in call.result().shown for call in calls), hook.state.calls


async def test_nothing_is_lost_doubled_or_refused(workspace, home):
    Codex(home, start=NOW - 86400).prompt("the zeppelin pool leaked, so we added closerows")
    talk = Claude(home, start=NOW - 300).prompt("tidy up")
    *outcomes, counted = await asyncio.gather(
        *(app_sees_it_all(workspace) for _ in range(2)),
        *(server_recalls() for _ in range(3)),
        asyncio.to_thread(hooks_nudge, talk),
    )
    assert outcomes == [(), (), True, True, True]
    assert counted == (1, 50)
    assert read_faults(workspace.paths) == []

    assert not catch_up(workspace, wait=60).busy
    shared = everything(workspace)
    shutil.rmtree(workspace.paths.data)
    catch_up(workspace)
    assert shared == everything(workspace)
