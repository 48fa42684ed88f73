"""Drive the app in tests, with a stopped clock.

async with running(workspace, NotesScreen(workspace)) as pilot:
    await pilot.press("j")
    await shows(pilot, "pool leak")

def test_looks(snap_compare, workspace):
    assert snap_compare(make_app(workspace), terminal_size=NARROW, run_before=settled("leak"))
"""

import asyncio
import re
from contextlib import asynccontextmanager

from textual.widgets import Input, TextArea

from cockpit.widgets.app import CockpitApp
from support.transcripts import APRIL

NOW = APRIL + 600
NARROW, WIDE, TINY = (50, 30), (120, 40), (30, 10)


def make_app(workspace, now=NOW, *, index=False):
    """It starts no indexer unless asked to: call `catch_up` for an archive."""
    app = CockpitApp(workspace, clock=lambda: now)
    if not index:
        app.indexer.stop()
    app.animation_level = "none"
    return app


@asynccontextmanager
async def running(workspace, screen=None, *, size=NARROW, now=NOW, index=False):
    """A Pilot for the app, with `screen` opened over the main one."""
    app = make_app(workspace, now, index=index)
    async with app.run_test(size=size) as pilot:
        if screen is not None:
            await app.push_screen(screen)
        await pilot.pause()
        yield pilot


def screen_text(app):
    """What the person sees."""
    return "\n".join(strip.text.rstrip() for strip in app.screen._compositor.render_strips())


def messages(app):
    """What the app said in passing, oldest first."""
    return [notification.message for notification in app._notifications]


async def until(pilot, condition):
    """Waits for workers. The limit only keeps a broken test from hanging."""
    for _ in range(1500):
        if condition():
            return
        await asyncio.sleep(0.02)
    raise AssertionError(f"never happened; {messages(pilot.app)} on\n{screen_text(pilot.app)}")


async def shows(pilot, pattern):
    await until(pilot, lambda: re.search(pattern, screen_text(pilot.app)))


async def hides(pilot, pattern):
    await until(pilot, lambda: not re.search(pattern, screen_text(pilot.app)))


async def says(pilot, pattern):
    await until(pilot, lambda: any(re.search(pattern, text) for text in messages(pilot.app)))


def settled(pattern, screen=None):
    """For snap_compare's `run_before`: opens `screen`, waits for `pattern`, and stills cursors."""

    async def prepare(pilot):
        if screen is not None:
            await pilot.app.push_screen(screen)
        await shows(pilot, pattern)
        for field in pilot.app.screen.query("*"):
            if isinstance(field, Input | TextArea):
                field.cursor_blink = False
        await pilot.pause()

    return prepare
