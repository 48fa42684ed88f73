"""An old fix, one key away from the agent's prompt."""

from __future__ import annotations

from typing import Literal

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from cockpit.live.snapshot import OldFix
from cockpit.text.display import day
from cockpit.widgets.footer import KeyFooter
from cockpit.widgets.keys import bind
from cockpit.widgets.panes.lines import GOOD, MUTED
from cockpit.widgets.panes.struggle import agent_label

FixChoice = Literal["paste", "copy", "open"]

_DIFF_STYLES = {"+": GOOD, "-": "$text-error"}


class FixScreen(Screen[FixChoice | None]):
    DEFAULT_CSS = """
    FixScreen VerticalScroll { padding: 0 1; }
    FixScreen Static { margin-bottom: 1; }
    """
    BINDINGS = [
        bind(
            "fix.paste",
            "p,enter",
            "dismiss('paste')",
            "paste",
            tooltip="Paste the fix into the agent's prompt, unsubmitted",
        ),
        bind("fix.copy", "y,f5", "dismiss('copy')", "copy", tooltip="Copy the fix"),
        bind("fix.open", "o,f6", "dismiss('open')", "open", tooltip="Open the old session there"),
        bind("fix.close", "escape,q", "dismiss", "back"),
    ]

    def __init__(self, fix: OldFix) -> None:
        super().__init__()
        self._fix = fix

    def compose(self) -> ComposeResult:
        fix = self._fix
        origin = " · ".join(filter(None, (day(fix.time), agent_label(fix.agent), fix.project)))
        heading = Content.assemble(("You fixed this before\n", f"bold {GOOD}"), (origin, MUTED))
        lines = [
            Content.styled(line, _DIFF_STYLES.get(line.lstrip()[:1], ""))
            for line in fix.text.splitlines()
        ]
        with VerticalScroll():
            yield Static(heading)
            yield Static(Content("\n").join(lines))
        yield KeyFooter()
