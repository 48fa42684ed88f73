import pytest
from textual import events

from cockpit.widgets.search.screen import SearchScreen
from support.app import NARROW, TINY, WIDE, make_app, shows

SIZES = pytest.mark.parametrize("size", [NARROW, WIDE, TINY], ids=["narrow", "wide", "tiny"])


def searched(workspace, query, *, opened=False):
    async def prepare(pilot):
        await pilot.app.push_screen(SearchScreen(workspace, "/work/shop"))
        await shows(pilot, "Recent")
        pilot.app.post_message(events.Paste(query))
        await shows(pilot, "Exact match")
        if opened:
            await pilot.press("enter")
            await shows(pilot, "1/1")
        await pilot.pause()

    return prepare


@SIZES
def test_search(snap_compare, workspace, history, size):
    prepare = searched(workspace, "under load")
    assert snap_compare(make_app(workspace), terminal_size=size, run_before=prepare)


@SIZES
def test_transcript(snap_compare, workspace, history, size):
    prepare = searched(workspace, "never closed", opened=True)
    assert snap_compare(make_app(workspace), terminal_size=size, run_before=prepare)
