"""Search on a screen of its own, where it has no room beside the meters."""

from __future__ import annotations

from textual.app import ComposeResult

from cockpit.widgets.common.footer import KeyFooter
from cockpit.widgets.common.screen import CockpitScreen
from cockpit.widgets.search.panel import SearchPanel
from cockpit.workspace import Workspace


class SearchScreen(CockpitScreen[None]):
    def __init__(self, workspace: Workspace, project: str) -> None:
        super().__init__()
        self._workspace, self._project = workspace, project

    def compose(self) -> ComposeResult:
        yield SearchPanel(self._workspace, self._project)
        yield KeyFooter()

    def on_search_panel_closed(self) -> None:
        self.dismiss()
