"""How full a session's context is, in the figures that its agent shows."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from cockpit.model import Scale, Usage
from cockpit.settings import ContextSettings, is_at_level, parse_level

Zone = Literal["peak", "declining", "collapse"]

_SIZES = (200_000, 400_000, 1_000_000, 2_000_000)


class Reported(Struct, frozen=True):
    """What the agent told the hook or the status line."""

    size: int | None = None  # of the model's window
    tokens: int | None = None  # with `percent`, one reading of the agent's own display
    percent: float | None = None


class Context(Struct, frozen=True):
    tokens: int
    window: int
    percent: int
    zone: Zone
    estimated: bool
    declining_at: int  # these three are in tokens
    collapse_at: int
    compacts_at: int | None

    @property
    def share(self) -> str:
        """Such as `68%`, or `~68%` for an estimate."""
        return f"{'~' * self.estimated}{self.percent}%"


def measure_context(
    agent: str, usage: Usage, scale: Scale, settings: ContextSettings, reported: Reported | None
) -> Context:
    """Measures against the person's window, else the one reported, else the agent's `scale`."""
    if window := settings.windows.get(usage.model) or settings.windows.get(agent):
        scale = Scale(window, baseline=min(scale.baseline, window // 2))
    elif reported and reported.tokens and reported.percent and reported.percent < 100:
        scale = _fitted(scale, reported.tokens, reported.percent, reported.size)
    if usage.tokens > scale.window:
        scale = _widened(scale, usage.tokens)

    percent = _percent(usage.tokens, scale)
    zone: Zone = "peak"
    if is_at_level(settings.collapse, usage.tokens, percent):
        zone = "collapse"
    elif is_at_level(settings.declining, usage.tokens, percent):
        zone = "declining"
    return Context(
        tokens=usage.tokens,
        window=scale.window,
        percent=percent,
        zone=zone,
        estimated=scale.estimated or usage.estimated,
        declining_at=_tokens_at(settings.declining, scale),
        collapse_at=_tokens_at(settings.collapse, scale),
        compacts_at=scale.compacts_at,
    )


def _widened(scale: Scale, tokens: int) -> Scale:
    """A little over its window, a context is full. Far over, it disproves the window."""
    if tokens <= 1.1 * scale.window:
        return replace(scale, window=tokens, estimated=True)
    return Scale(next((size for size in _SIZES if size >= tokens), tokens), True, scale.baseline)


def _percent(tokens: int, scale: Scale) -> int:
    share = max(0, tokens - scale.baseline) / (scale.window - scale.baseline)
    return min(100, int(100 * share + 0.5))  # halves round up, as in the agents


def _tokens_at(level: str | int, scale: Scale) -> int:
    offset = scale.baseline if "%" in str(level) else 0
    return offset + parse_level(level, scale.window - scale.baseline)


def _fitted(scale: Scale, tokens: int, percent: float, size: int | None) -> Scale:
    """The scale, confirmed or corrected by one reading of the agent's own display."""
    if _percent(tokens, scale) == round(percent):
        return replace(scale, estimated=False)
    exact = 100 * tokens / percent
    round_sizes = (round(exact / step) * step for step in (100_000, 50_000, 10_000, 1000))
    for window in filter(None, (size, *round_sizes)):
        if _percent(tokens, Scale(window)) == round(percent):
            return Scale(window)
    return Scale(max(1, round(exact)), estimated=True)
