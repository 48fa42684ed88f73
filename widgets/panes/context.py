"""Context: how full it is, how it grew, and whether to compact."""

from __future__ import annotations

from textual.content import Content

from cockpit.analysis.context import Context
from cockpit.live.snapshot import Moment, SessionView
from cockpit.settings import ContextSettings
from cockpit.text.display import plural, token_count
from cockpit.widgets.common.lines import (
    GOOD,
    NOTICE,
    ZONE_STYLES,
    first_fitting,
    hint,
    muted,
    spread,
    wrapped,
)
from cockpit.widgets.panes.charts import graph, meter, scale
from cockpit.widgets.panes.pane import Pane, Row

_FORESEEN_TURNS = 500


class ContextPane(Pane):
    HEADING = "Context"

    def __init__(self, zones: ContextSettings) -> None:
        super().__init__()
        self._zones = zones
        self._room = 0

    def fit_into(self, lines: int) -> None:
        """The graph takes what the other panes leave."""
        if lines != self._room:
            self._room = lines
            self.redraw()

    def asides(self) -> list[Content]:
        context = self.scene.session.context if self.scene.session else None
        if context is None:
            return []
        notes = ["~ is a guess"] if context.estimated else []
        if context.compacts_at:
            notes.append(f"compacts at {token_count(context.compacts_at)}")
        return [Content(" · ".join(notes)), *map(Content, reversed(notes))]

    def rows(self, width: int) -> list[Row]:
        session = self.scene.session
        if session is None:
            return []
        lines = wrapped(Content.styled(session.notice, NOTICE), width) if session.notice else []
        advice = [] if self.scene.is_tiny else self._advice(session, width)
        if context := session.context:
            lines.append(self._figures(session, context, width))
            spare = self._room - 1 - len(lines) - len(advice)
            lines += self._charts(session, context, width, spare)
        else:
            is_unread = self.scene.snapshot.loading and not session.source
            lines += wrapped(muted("Reading…" if is_unread else _why_unknown(session)), width)
        return [Row(lines + advice)]

    def _levels(self, context: Context) -> dict[int, str]:
        def label(level: str | int, tokens: int) -> str:
            return str(level) if "%" in str(level) else token_count(tokens)

        return {
            context.declining_at: label(self._zones.declining, context.declining_at),
            context.collapse_at: label(self._zones.collapse, context.collapse_at),
        } | ({context.compacts_at: "auto"} if context.compacts_at else {})

    def _figures(self, session: SessionView, context: Context, width: int) -> Content:
        style = ZONE_STYLES[context.zone]
        percent = Content.styled(f"{'~' * context.estimated}{context.percent}%", f"bold {style}")
        tokens = f"{token_count(context.tokens)} / {token_count(context.window)}"
        gap = "  " if width >= 50 else " "
        left = Content.assemble(percent, " ", (context.zone, style), gap, tokens)
        forecast = session.forecast
        if not forecast or forecast.turns > _FORESEEN_TURNS or not session.status.is_running:
            return left
        turns = f"~{plural(forecast.turns, 'turn')}"
        level = self._levels(context).get(forecast.tokens, "full")
        choices = muted(f"{turns} to {level}"), muted(turns)
        return spread(left, first_fitting(width - left.cell_length - 1, *choices), width)

    def _charts(
        self, session: SessionView, context: Context, width: int, spare: int
    ) -> list[Content]:
        lines = [meter(context, width), scale(context, self._levels(context), width)]
        height, tallest = spare - 3, 10 if self.scene.is_wide else 4
        if height > tallest + 2:  # fewer would show only the heading of the pane below
            height = tallest
        if height > 0 and len(session.points) > 1:
            lines += graph(context, session.points, width, height)
        return lines[: max(spare, 0 if self.scene.is_tiny else 1)]

    def _advice(self, session: SessionView, width: int) -> list[Content]:
        """The reasons to compact, and then whether to do it now."""
        moment, texts = session.moment, []
        if session.advice:
            first, *others = session.advice
            action = f" {first.action}" if moment is None or moment.is_good else ""
            texts.append(Content.assemble((f"{first.reason}.", NOTICE), action))
            texts += [muted(f"{other.reason}.") for other in others if self.scene.is_wide]
        lines = [line for text in texts for line in wrapped(text, width)]
        if moment and (session.advice or session.tools.calls_since_compact):
            lines += self._verdict(moment, bool(session.advice), width)
        return lines

    def _verdict(self, moment: Moment, is_due: bool, width: int) -> list[Content]:
        if not is_due:
            verdict = "Good moment to compact" if moment.is_good else "Not a moment to compact"
            fullest = muted(f"{verdict}: {moment.reason}")
            return [first_fitting(width, fullest) or muted(verdict)]
        if not moment.is_good:
            return wrapped(Content(f"Compact, but not now: {moment.reason}"), width)
        text = Content.assemble(("Good moment", GOOD), f": {moment.reason}")
        key = hint(self.scene.key("compact"), "compact")
        return [spread(text, first_fitting(width - text.cell_length - 1, key), width)]


def _why_unknown(session: SessionView) -> str:
    if not session.events:
        return "Unknown until the first reply."
    if session.tools.compactions or session.status.state == "working":
        return "Unknown until the next reply."
    return "Unknown: the transcript has no token counts."
