"""Asks which running agent is meant."""

from __future__ import annotations

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static

from cockpit.live.snapshot import SessionView
from cockpit.widgets.footer import KeyFooter
from cockpit.widgets.keys import bind


class AgentChooser(ModalScreen[SessionView | None]):
    DEFAULT_CSS = """
    AgentChooser { align: center middle; }
    AgentChooser Vertical {
        width: 80; max-width: 100%; height: auto; max-height: 90%;
        border: round $primary; background: $surface;
    }
    AgentChooser Static { padding: 0 1; text-style: bold; }
    AgentChooser OptionList, AgentChooser OptionList:focus {
        border: none; max-height: 60vh; text-wrap: nowrap; text-overflow: ellipsis;
    }
    """
    BINDINGS = [bind("chooser.cancel", "escape,q", "dismiss", "cancel")]

    def __init__(self, sessions: Sequence[SessionView]) -> None:
        super().__init__()
        self._sessions = sessions

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static("Paste into which agent?")
            yield OptionList(*map(_label, self._sessions))
        yield KeyFooter()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._sessions[event.option_index])


def _label(session: SessionView) -> Content:
    about = f" {session.agent}, {session.status.state}: {session.title}"
    return Content.assemble((session.project, "bold"), about)
