"""An old fix, one key away from the agent."""

from __future__ import annotations

from typing import Literal

from textual.app import ComposeResult
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from cockpit.live.snapshot import OldFix
from cockpit.text.display import day
from cockpit.widgets.common.footer import KeyFooter
from cockpit.widgets.common.keys import bind
from cockpit.widgets.common.lines import GOOD, MUTED, NOTICE, diff_line
from cockpit.widgets.common.parts import Page

FixChoice = Literal["paste", "copy", "open", "wrong"]


class FixScreen(Screen[FixChoice | None]):
    DEFAULT_CSS = """
    FixScreen Static { margin-bottom: 1; }
    """
    BINDINGS = [
        bind(
            "fix.paste",
            "p,enter",
            "dismiss('paste')",
            "Tell the agent: paste the fix if it is idle, else queue it",
            "tell",
        ),
        bind("fix.copy", "y,f5", "dismiss('copy')", "Copy the fix", "copy"),
        bind("fix.open", "o,f6", "dismiss('open')", "Open the old session there", "open"),
        bind("fix.wrong", "x,delete", "dismiss('wrong')", "Never offer it again", "wrong"),
        bind("fix.close", "escape,q", "dismiss", "Go back", "back"),
    ]

    def __init__(self, fix: OldFix) -> None:
        super().__init__()
        self._fix = fix

    def compose(self) -> ComposeResult:
        fix = self._fix
        origin = " · ".join(filter(None, (day(fix.time), fix.agent_label, fix.project)))
        title = (
            ("You fixed this before", f"bold {GOOD}") if fix.is_sure else ("Seen before", "bold")
        )
        heading = Content.assemble(title, "\n", (origin, MUTED))
        with Page():
            yield Static(heading)
            if fix.is_given:
                yield Static(Content.styled("The hook has given it to this agent already.", NOTICE))
            yield Static(Content("\n").join(map(diff_line, fix.text.splitlines())))
        yield KeyFooter()
