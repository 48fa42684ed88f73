"""Tools: calls by tool, with the subagents' apart."""

from __future__ import annotations

from rich.cells import cell_len
from textual.content import Content

from cockpit.live.snapshot import ToolUse
from cockpit.text.display import plural
from cockpit.widgets.common.lines import fitted, flowed, muted
from cockpit.widgets.panes.pane import Pane, Row

_BARS = 6


class ToolsPane(Pane):
    HEADING = "Tools"

    def asides(self) -> list[Content]:
        if self.scene.session is None or not self.scene.session.tools.main:
            return []
        tools = self.scene.session.tools
        calls, minutes = tools.calls_since_compact, tools.minutes_since_compact
        since = "compact" if tools.compactions else "start"
        return [
            Content(f"{plural(calls, 'call')} since {since}, {minutes} min"),
            Content(f"{plural(calls, 'call')}, {minutes} min"),
        ]

    def rows(self, width: int) -> list[Row]:
        if self.scene.session is None:
            return []
        tools, is_tiny = self.scene.session.tools, self.scene.is_tiny
        if self.scene.is_wide and not is_tiny:
            lines = _bars(tools.main, width)
        else:
            uses = tools.main if width >= 40 else [ToolUse(u.name, u.calls) for u in tools.main]
            lines = flowed(map(_count, uses), width, 1 if is_tiny else 2)
        if not tools.knows_failures and not is_tiny:
            lines.append(muted("Failures unknown: not recorded."))
        if tools.delegated and not is_tiny:
            label = muted(f"{plural(tools.subagents, 'subagent')}:")
            lines += flowed([label, *map(_count, tools.delegated)], width, 1 + self.scene.is_wide)
        return [Row(lines or [muted("No calls yet.")])]


def _mishaps(use: ToolUse) -> Content:
    counts = ((use.failed, "failed"), (use.rejected, "refused"))
    return muted(", ".join(f"{count} {what}" for count, what in counts if count))


def _count(use: ToolUse) -> Content:
    count = Content.assemble(f"{use.name} ", (str(use.calls), "bold"))
    mishaps = _mishaps(use)
    return Content.assemble(count, muted(" ("), mishaps, muted(")")) if mishaps else count


def _bars(uses: tuple[ToolUse, ...], width: int) -> list[Content]:
    if not (shown := uses[:_BARS]):
        return []
    name_width = min(18, max(cell_len(use.name) for use in shown))
    room = width - name_width - max(_mishaps(use).cell_length for use in shown) - 7
    lines = []
    for use in shown:
        length = max(1, round(use.calls / shown[0].calls * room))
        failed = min(length, max(round(use.failed / use.calls * length), use.failed > 0))
        name = fitted(Content(use.name), name_width)
        bars = ("━" * (length - failed), "$primary"), ("━" * failed, "$error")
        count = (f" {use.calls:>4} ", "bold")
        lines.append(Content.assemble(name, count, *bars, " ", _mishaps(use)))
    return lines + flowed(map(_count, uses[_BARS:]), width, 1)
