import anyio
import pytest
from mcp import Client
from mcp.types import Implementation

from cockpit.history.background import IndexStatus
from cockpit.history.catch_up import catch_up
from cockpit.mcp.server import build_server
from cockpit.workspace import Workspace


class Indexer:
    """Catches up in this process, which is quicker than a child."""

    status = IndexStatus()
    is_done = True

    def start(self):
        catch_up(Workspace.load())

    def wait(self, seconds):
        return self.is_done


@pytest.fixture
def shop(home, monkeypatch):
    """The repository that the server is started in."""
    (home / "shop/.git").mkdir(parents=True)
    monkeypatch.chdir(home / "shop")
    return str(home / "shop")


@pytest.fixture
def indexer():
    return Indexer()


@pytest.fixture
def ask(shop, indexer):
    """Calls a tool through the SDK's client, and checks the size of every answer."""
    server = build_server(Workspace.load(), indexer)

    def call(tool, *, fails=False, client="test", meta=None, **arguments):
        async def talk():
            async with Client(server, client_info=Implementation(name=client, version="1")) as link:
                return await link.call_tool(tool, arguments, meta=meta)

        result = anyio.run(talk)
        (content,) = result.content
        assert result.is_error == fails, content.text
        assert len(content.text.encode()) <= 4200
        return content.text

    return call
