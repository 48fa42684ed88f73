import os
import sys

import anyio
from mcp import Client, StdioServerParameters

from support.stores import write_file
from support.transcripts import Claude


def server():
    arguments = ["-m", "cockpit", "mcp"]
    return StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))


async def test_three_servers_answer_at_once(home):
    Claude(home).prompt("the zeppelin pool leaked, so we added closerows")
    answers = []

    async def talk():
        async with Client(server()) as client:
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


async def test_a_server_started_with_broken_settings_says_why_until_they_are_mended(workspace):
    write_file(workspace.paths.config, "[recall]\nconfine_mpc = true")
    async with Client(server()) as client:
        refusal = await client.call_tool("search_notes", {})
        assert (refusal.is_error, "confine_mpc" in refusal.content[0].text) == (True, True)
        workspace.paths.config.unlink()
        assert not (await client.call_tool("search_notes", {})).is_error
