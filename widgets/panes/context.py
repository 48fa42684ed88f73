"""Context: how full it is, how it grew, and whether to compact."""

from __future__ import annotations

from textual.content import Content

from cockpit.analysis.context import Context
from cockpit.live.snapshot import Moment, SessionView
from cockpit.settings import ContextSettings
from cockpit.text.display import plural, token_count
from cockpit.text.translations import text as translated
from cockpit.widgets.common.lines import (
    GOOD,
    NOTICE,
    ZONE_STYLES,
    capped,
    first_fitting,
    muted,
    spread,
    wrapped,
)
from cockpit.widgets.panes.charts import graph, meter, scale
from cockpit.widgets.panes.pane import Pane, Row

_FORESEEN_TURNS = 500
_LOWEST_GRAPH = 2


class ContextPane(Pane):
    HEADING = "Context"

    def __init__(self, zones: ContextSettings) -> None:
        super().__init__()
        self._zones = zones

    def asides(self) -> list[Content]:
        session = self.scene.session
        if session is None or (context := session.context) is None:
            return []
        notes = ["~ is a guess"] if context.estimated else []
        if context.compacts_at:
            notes.append(f"compacts at {token_count(context.compacts_at)}")
        forecast = session.forecast
        if forecast and forecast.turns <= _FORESEEN_TURNS and session.status.is_running:
            level = self._levels(context).get(forecast.tokens, "full")
            notes.append(f"~{plural(forecast.turns, 'turn')} to {level}")
        return [Content(" · ".join(notes[first:])) for first in range(len(notes))]

    def rows(self, width: int, extra: int) -> list[Row]:
        session = self.scene.session
        if session is None:
            return []
        lines = wrapped(Content.styled(session.notice, NOTICE), width) if session.notice else []
        advice = [] if self.scene.is_tiny else self._advice(session, width)
        context = session.context
        if context is None:
            is_unread = self.scene.snapshot.loading and not session.source
            lines += wrapped(muted("Reading…" if is_unread else _why_unknown(session)), width)
            return [Row(lines + capped(advice, extra + bool(session.advice)))]
        lines.append(_figures(session, context, width))
        if not self.scene.is_tiny:
            lines.append(meter(context, session.tokens_at_start or 0, width))
        # What is due comes before the scale, and the graph last.
        due = capped(advice, extra + 1) if session.advice else []
        extra -= len(due[1:])
        if extra > 0:
            lines.append(scale(context, self._levels(context), width))
        advice = due or capped(advice, extra - 1)
        height = extra - 2 - (0 if due else len(advice))
        if height >= _LOWEST_GRAPH and len(session.points) > 1:
            lines += graph(context, session.points, width, height)
        return [Row(lines + advice)]

    def _levels(self, context: Context) -> dict[int, str]:
        def label(level: str | int, tokens: int) -> str:
            return str(level) if "%" in str(level) else token_count(tokens)

        return {
            context.declining_at: label(self._zones.declining, context.declining_at),
            context.collapse_at: label(self._zones.collapse, context.collapse_at),
        } | ({context.compacts_at: "auto"} if context.compacts_at else {})

    def _advice(self, session: SessionView, width: int) -> list[Content]:
        """The reasons to compact, and then whether to do it now."""
        moment, texts = session.moment, []
        if session.advice:
            first, *others = session.advice
            action = f" {first.action}" if moment is None or moment.is_good else ""
            texts.append(Content.assemble((f"{first.reason}.", NOTICE), action))
            texts += [muted(f"{other.reason}.") for other in others if self.scene.is_wide]
        lines = [line for text in texts for line in wrapped(text, width)]
        if moment and (session.advice or session.calls_since_compact):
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
        key = self.scene.hint("compact", "compact")
        return [spread(text, first_fitting(width - text.cell_length - 1, key), width)]


def _figures(session: SessionView, context: Context, width: int) -> Content:
    style = ZONE_STYLES[context.zone]
    percent = Content.styled(context.share, f"bold {style}")
    tokens = f"{token_count(context.tokens)} / {token_count(context.window)}"
    zone = translated(f"zone.{context.zone}", "en")
    line = Content.assemble(percent, " ", (zone, style), "  " if width >= 36 else " ", tokens)
    if not session.tokens_at_start:
        return line
    start = token_count(session.tokens_at_start)
    choices = muted(f"{start} before the first prompt"), muted(f"{start} at start")
    return spread(line, first_fitting(width - line.cell_length - 1, *choices), width)


def _why_unknown(session: SessionView) -> str:
    if not session.events:
        return "Unknown until the first reply."
    if session.compactions or session.status.state == "working":
        return "Unknown until the next reply."
    return "Unknown: the transcript has no token counts."
