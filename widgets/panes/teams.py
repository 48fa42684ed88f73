"""Teams: totals for the sessions that were started with COCKPIT_TEAM."""

from __future__ import annotations

from rich.cells import cell_len
from textual.content import Content

from cockpit.text.display import plural
from cockpit.widgets.common.lines import first_fitting, fitted
from cockpit.widgets.panes.pane import Pane, Row


class TeamsPane(Pane):
    HEADING = "Teams"

    def is_wanted(self) -> bool:
        return bool(self.scene.snapshot.teams)

    def rows(self, width: int) -> list[Row]:
        teams = self.scene.snapshot.teams
        name_width = min(width // 4, max(cell_len(team.name) for team in teams))
        lines = []
        for team in teams:
            name = fitted(Content.styled(team.name, "bold"), name_width)
            totals = f"{plural(team.calls, 'call')}, {plural(team.struggles, 'struggle')}"
            short = Content.assemble(name, f" {totals}")
            full = Content.assemble(name, f"  {plural(team.sessions, 'session')}, {totals}")
            lines.append(first_fitting(width, full) or short)
        return [Row(lines)]
