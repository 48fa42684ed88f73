"""What stands in for the panes while there is no session to show."""

from __future__ import annotations

from textual.content import Content

from cockpit.widgets.common.lines import BLANK, NOTICE, muted, wrapped
from cockpit.widgets.panes.pane import Pane, Row


class WelcomePane(Pane):
    HEADING = "cockpit"

    def is_wanted(self) -> bool:
        return self.scene.session is None

    def rows(self, width: int, extra: int) -> list[Row]:
        snapshot = self.scene.snapshot
        if snapshot.loading:
            return [Row([muted("Reading your recent sessions…")])]
        demo = Content.styled("cockpit demo", "bold $text-primary")
        paragraphs = [
            Content.styled("No sessions yet.", "bold"),
            Content("Start a coding agent in another pane, and it shows up here."),
            Content.assemble("To look around first, quit and run ", demo, "."),
            muted(f"Nothing found of {', '.join(snapshot.absent)}." if snapshot.absent else ""),
            muted("cockpit doctor shows where it looks, and [history] roots adds more places."),
        ]
        return [Row([*wrapped(text, width), BLANK]) for text in paragraphs if text]


class ProblemsPane(Pane):
    HEADING = "Could not read"
    _SHOWN = 3

    def is_wanted(self) -> bool:
        return bool(self.scene.snapshot.problems)

    def asides(self) -> list[Content]:
        return [Content("see cockpit doctor")]

    def rows(self, width: int, extra: int) -> list[Row]:
        problems = self.scene.snapshot.problems
        texts = [Content.styled(problem, NOTICE) for problem in problems[: self._SHOWN]]
        more = [muted(f"and {len(problems) - self._SHOWN} more")] if problems[self._SHOWN :] else []
        return [Row([line for text in texts for line in wrapped(text, width)] + more)]
