"""Draws every picture in this folder from the demo: uv run python screenshots/regenerate.py"""

from __future__ import annotations

import asyncio
import os
import re
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from picture import save_png, visible_text
from textual.pilot import Pilot

from cockpit.demo.stage import Stage
from cockpit.history.catch_up import catch_up
from cockpit.widgets.app import CockpitApp

NOW = datetime(2026, 9, 15, 14, 30, tzinfo=UTC).timestamp()
NARROW, WIDE = (50, 44), (120, 40)


class Shot(NamedTuple):
    name: str
    size: tuple[int, int]
    steps: tuple[tuple[str, str], ...] = ()  # keys to press, and the pattern to wait for after them
    theme: str = "textual-dark"


_SEARCH = ("/ p g b o u n c e r", r"(?s)invoices.*Symptom")
_REVIEW = ("down down s", "chalk")
SHOTS = [
    Shot("cockpit", WIDE),
    Shot("side-pane", NARROW),
    Shot("light", (80, 36), theme="textual-light"),
    Shot("fix", (50, 16), (("f", " before"),)),
    Shot(
        "search",
        WIDE,
        (_SEARCH, ("down down", "Point the invoice worker|I turned them off")),
    ),
    Shot("transcript", (80, 36), (("f", " before"), ("o", r"(?s)PgBouncer.*pytest"))),
    Shot("review", WIDE, (_REVIEW,)),
    Shot("notes", (110, 18), (("n", "prepare_threshold"),)),
    Shot("lessons", (80, 14), (("e", "4 failures"),)),
    Shot("overview", (80, 36), (("v", r"(?s)Lessons.*Costliest.*ERR_REQUIRE"),)),
    Shot("log", (80, 18), (("l", "Why:"),)),
]


async def _wait_for(pilot: Pilot[object], pattern: str) -> None:
    deadline = time.monotonic() + 30
    while not re.search(pattern, screen := visible_text(pilot.app)):
        if time.monotonic() > deadline:
            raise SystemExit(f"{pattern!r} never showed on:\n{screen}")
        await asyncio.sleep(0.05)
    await pilot.pause(0.5)


async def _take(shot: Shot, stage: Stage) -> None:
    app = CockpitApp(stage.workspace, clock=lambda: NOW)
    app.indexer.stop()
    app.theme, app.animation_level = shot.theme, "none"
    async with app.run_test(size=shot.size) as pilot:
        await _wait_for(pilot, r"(?s)5 running.*f fix")
        for keys, pattern in shot.steps:
            await pilot.press(*keys.split())
            await _wait_for(pilot, pattern)
        save_png(app, Path(__file__).with_name(f"{shot.name}.png"))


def main() -> None:
    os.environ.pop("NO_COLOR", None)
    os.environ |= {"TZ": "UTC", "LC_ALL": "C.UTF-8"}
    time.tzset()
    with tempfile.TemporaryDirectory() as folder:
        stage = Stage(Path(folder), moment := NOW - 240)
        while stage.play_next(moment := moment + 22):
            pass
        catch_up(stage.workspace)
        for shot in SHOTS:
            asyncio.run(_take(shot, stage))
            print(f"{shot.name}.png")


if __name__ == "__main__":
    main()
