"""One problem: its line in the list, and its details."""

from __future__ import annotations

from textual.content import Content
from textual.widgets import Static

from cockpit.analysis.struggle.episodes import Problem
from cockpit.history.review.details import Section, outcome, sections
from cockpit.widgets.common.lines import GOOD, MUTED, NOTICE, diff_line, muted
from cockpit.widgets.common.parts import Page


def summary(number: int, problem: Problem, *, is_dismissed: bool) -> Content:
    lead = problem.lead
    if is_dismissed:
        return muted(f"{number} - dismissed: {lead.title}")
    if not problem.major:
        return muted(f"{number} · {lead.title}")
    mark, who = "✓" if lead.resolved else "!", f" {lead.subagent}" * bool(lead.subagent)
    what = f"{who} {lead.label} {lead.count}x "
    return Content.assemble(f"{number} ", mark, (what, "bold"), lead.subject)


class Details(Page):
    async def explain(self, problem: Problem, cwd: str) -> None:
        style = MUTED if not problem.major else GOOD if problem.lead.resolved else NOTICE
        parts = [Static(Content.styled(outcome(problem), style))]
        for section in sections(problem, cwd):
            parts.append(Static(section.heading, classes="heading"))
            parts.append(Static(_body(section), classes=f"body -{section.form}"))
        async with self.batch():
            await self.remove_children()
            await self.mount_all(parts)
        self.scroll_home(animate=False)


def _body(section: Section) -> Content:
    return Content("\n").join(
        diff_line(line) if section.form == "diff" or line.startswith(" ") else Content(line)
        for line in section.lines
    )
