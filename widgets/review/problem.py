"""One problem: its line in the list, and its details."""

from __future__ import annotations

from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from cockpit.review.details import Section, outcome, sections
from cockpit.struggle.episodes import LABELS, Problem
from cockpit.widgets.panes.lines import GOOD, MUTED, NOTICE

_DIFF_STYLES = {"+": GOOD, "-": "$text-error", " ": MUTED}


def summary(number: int, problem: Problem, *, is_dismissed: bool) -> Content:
    lead = problem.lead
    if is_dismissed:
        return Content.styled(f"{number} - dismissed: {lead.title}", MUTED)
    mark = "✓" if lead.resolved else "!"
    return Content.assemble(
        f"{number} ", mark, (f" {LABELS[lead.kind]} {lead.count}x ", "bold"), lead.subject
    )


class Details(VerticalScroll):
    async def explain(self, problem: Problem, cwd: str) -> None:
        style = GOOD if problem.lead.resolved else NOTICE
        parts = [Static(Content.styled(outcome(problem), style))]
        for section in sections(problem, cwd):
            parts.append(Static(section.heading, classes="heading"))
            parts.append(Static(_body(section), classes=f"body -{section.form}"))
        async with self.batch():
            await self.remove_children()
            await self.mount_all(parts)
        self.scroll_home(animate=False)


def _body(section: Section) -> Content:
    styles = _DIFF_STYLES if section.form == "diff" else {" ": MUTED}
    return Content("\n").join(Content.styled(x, styles.get(x[:1], "")) for x in section.lines)
