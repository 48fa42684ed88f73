"""Which advice a session has earned. Pure: the hook and the app get the same answer."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, get_args

from msgspec import Struct

from cockpit.analysis.context import Context
from cockpit.analysis.phase import Phase
from cockpit.analysis.session import Analysis
from cockpit.analysis.struggle.episodes import Episode
from cockpit.analysis.tally import Tally
from cockpit.settings import HygieneSettings, is_at_level
from cockpit.text.translations import text

# The most pressing first.
Kind = Literal["collapse", "struggle", "session_time", "context", "work_time", "research"]


class Advice(Struct, frozen=True):
    kind: Kind
    amount: int  # the percentage, minutes or count that its reason names
    when: Literal["now", "at_a_break", "start_anew"]
    heeded: int  # how often the person has compacted

    @property
    def key(self) -> str:
        """Names it until the person compacts, after which it can be earned again."""
        return f"{self.kind}:{self.heeded}"

    def reason(self, language: str) -> str:
        return text(
            self.kind, language, percent=self.amount, minutes=self.amount, count=self.amount
        )

    def action(self, language: str, compact: str) -> str:
        return text(self.when, language, compact=compact)

    def text(self, language: str, compact: str) -> str:
        return f"{self.reason(language)}. {self.action(language, compact)}"


def due_advice(
    analysis: Analysis, context: Context | None, settings: HygieneSettings
) -> list[Advice]:
    """All that holds now, the most pressing first. None while the context is unknown."""
    if context is None:
        return []
    tally, phase, episodes = analysis.tally, analysis.phase, analysis.struggle.episodes
    amounts = dict(_on_context(context, settings))
    if is_worth_compacting(context, settings):
        amounts.update(_on_work(tally, episodes, phase, settings))
    moment = phase.moment(tally, episodes)
    is_bad_moment = moment is not None and not moment.good

    def advice(kind: Kind) -> Advice:
        if kind == "session_time":
            return Advice(kind, amounts[kind], "start_anew", phase.heeded)
        is_urgent = kind == "collapse" and not is_bad_moment
        return Advice(kind, amounts[kind], "now" if is_urgent else "at_a_break", phase.heeded)

    return [advice(kind) for kind in get_args(Kind) if kind in amounts]


def is_worth_compacting(context: Context, settings: HygieneSettings) -> bool:
    return _is_at(context, settings.worth_compacting) or any(_on_context(context, settings))


def _on_context(context: Context, settings: HygieneSettings) -> Iterator[tuple[Kind, int]]:
    if settings.advise_on_collapse and context.zone == "collapse":
        yield "collapse", context.percent
    elif settings.compact_context and _is_at(context, settings.compact_context):
        yield "context", context.percent


def _on_work(
    tally: Tally, episodes: list[Episode], phase: Phase, settings: HygieneSettings
) -> Iterator[tuple[Kind, int]]:
    own = [x for x in episodes if x.weight == "major" and not x.subagent and x.end >= phase.start]
    if settings.advise_on_degradation and own:
        yield "struggle", own[-1].count
    if 0 < 60 * settings.compact_minutes <= tally.active_since_compact:
        yield "work_time", max(1, int(tally.active_since_compact // 60))
    if 0 < 60 * settings.session_minutes <= tally.active_seconds:
        yield "session_time", max(1, int(tally.active_seconds // 60))
    if 0 < settings.research_calls <= phase.research_before_edits:
        yield "research", phase.research_before_edits


def _is_at(context: Context, level: str | int) -> bool:
    return not level or is_at_level(level, context.tokens, context.percent)
