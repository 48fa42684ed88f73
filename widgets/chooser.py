"""Asks which running agent is meant."""

from __future__ import annotations

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static

from cockpit.live.snapshot import SessionView
from cockpit.widgets.common.footer import KeyFooter
from cockpit.widgets.common.keys import bind
from cockpit.widgets.common.parts import Choices


class AgentChooser(ModalScreen[SessionView | None]):
    DEFAULT_CSS = """
    AgentChooser { align: center middle; }
    AgentChooser Vertical {
        width: 80; max-width: 100%; height: auto; max-height: 90%;
        border: round $primary; background: $surface;
    }
    AgentChooser Static { padding: 0 1; text-style: bold; }
    AgentChooser Choices { max-height: 60vh; }
    """
    BINDINGS = [
        bind("chooser.accept", "enter", "accept", "Tell that one", "tell", priority=True),
        bind("chooser.cancel", "escape,q", "dismiss", "Cancel", "cancel"),
    ]

    def __init__(self, sessions: Sequence[SessionView]) -> None:
        super().__init__()
        self._sessions = sessions

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static("Tell which agent?")
            yield Choices(*map(_label, self._sessions))
        yield KeyFooter()

    def action_accept(self) -> None:
        self.query_one(Choices).action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._sessions[event.option_index])


def _label(session: SessionView) -> Content:
    about = f" {session.agent}, {session.status.state}: {session.title}"
    return Content.assemble((session.short_name, "bold"), about)
