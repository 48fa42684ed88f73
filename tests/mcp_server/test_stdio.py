import os
import sys

import anyio
from mcp import Client, StdioServerParameters

from support.transcripts import Claude


async def test_three_servers_answer_at_once(home):
    Claude(home).prompt("the zeppelin pool leaked, so we added closerows")
    command = {"command": sys.executable, "args": ["-m", "cockpit", "mcp"], "env": dict(os.environ)}
    answers = []

    async def talk():
        async with Client(StdioServerParameters(**command)) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert "private in doubt" in tools["record_note"].description
            text = "Partial"
            while "Partial" in text:
                text = (await client.call_tool("recall", {"query": "zeppelin"})).content[0].text
            answers.append(text)

    async with anyio.create_task_group() as group:
        for _ in range(3):
            group.start_soon(talk)
    assert ["closerows" in text for text in answers] == [True] * 3
