"""Which advice a session has earned. Pure: the hook and the app get the same answer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal, cast, get_args

from msgspec import Struct

from cockpit.analysis.context import Context
from cockpit.analysis.phase import Phase
from cockpit.analysis.struggle.episodes import Episode
from cockpit.analysis.tally import Tally
from cockpit.settings import HygieneSettings, parse_level
from cockpit.text.translations import text

Sign = Literal["rejected_retry", "re_ask", "path_confusion", "failure_loop"]
Kind = Literal["collapse", "session_time", "context", "work_time", "research"] | Sign

# The most pressing first, each with what to do about it.
_ACTIONS: dict[Kind, str] = {
    "collapse": "now",
    **dict.fromkeys(get_args(Sign), "degraded"),
    "session_time": "start_anew",
    "context": "at_a_break",
    "work_time": "at_a_break",
    "research": "at_a_break",
}


class Advice(Struct, frozen=True):
    kind: Kind
    amount: int = 0  # the percentage, minutes or count that its reason names
    compactions: int = 0

    @property
    def key(self) -> str:
        """The same until a compaction, after which the advice can be earned again."""
        return f"{self.kind}:{self.compactions}"

    def reason(self, language: str) -> str:
        return text(
            self.kind, language, percent=self.amount, minutes=self.amount, count=self.amount
        )

    def action(self, language: str, compact: str) -> str:
        return text(_ACTIONS[self.kind], language, compact=compact)

    def text(self, language: str, compact: str) -> str:
        return f"{self.reason(language)}. {self.action(language, compact)}"


def due_advice(
    tally: Tally,
    context: Context | None,
    episodes: Iterable[Episode],
    phase: Phase,
    settings: HygieneSettings,
) -> list[Advice]:
    """All that holds now, the most pressing first."""
    amounts = dict(_on_context(context, settings))
    if settings.advise_on_degradation:
        amounts.update(_on_degradation(episodes, phase))
    if 0 < 60 * settings.compact_minutes <= tally.active_since_compact:
        amounts["work_time"] = max(1, int(tally.active_since_compact // 60))
    if 0 < 60 * settings.session_minutes <= tally.active_seconds:
        amounts["session_time"] = max(1, int(tally.active_seconds // 60))
    if 0 < settings.research_calls <= phase.research_before_edits:
        amounts["research"] = phase.research_before_edits
    return [
        Advice(kind, amounts[kind], 0 if kind == "session_time" else tally.compactions)
        for kind in _ACTIONS
        if kind in amounts
    ]


def _on_context(context: Context | None, settings: HygieneSettings) -> Iterator[tuple[Kind, int]]:
    if context is None:
        return
    if settings.advise_on_collapse and context.zone == "collapse":
        yield "collapse", context.percent
    elif level := settings.compact_context:
        # A share is compared with the percentage shown, which is a share of a window of 100.
        reading = context.percent if "%" in str(level) else context.tokens
        if reading >= parse_level(level, 100):
            yield "context", context.percent


def _on_degradation(episodes: Iterable[Episode], phase: Phase) -> Iterator[tuple[Kind, int]]:
    for episode in episodes:
        is_over = episode.kind == "failure_loop" and not episode.open
        if episode.kind in get_args(Sign) and episode.end >= phase.start and not is_over:
            yield cast(Sign, episode.kind), episode.count
