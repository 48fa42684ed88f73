"""The working rules, with the configured numbers."""

from __future__ import annotations

from cockpit.settings import HygieneSettings, Settings
from cockpit.text.translations import text

_RULES = ("one_job", "length", "phases", "reading", "checkpoint", "compact")


def full_rules(settings: Settings, language: str) -> str:
    """Markdown, for a workflow document."""
    rules = enumerate(_rules(settings.hygiene, language), 1)
    lines = [f"{number}. **{order}** {reason}" for number, (order, reason) in rules]
    return "\n".join([f"## {text('rules.title', language)}", "", *lines])


def short_rules(settings: Settings, language: str) -> str:
    """A few lines, for the start of a session or the end of a brief."""
    lines = [f"- {order}" for order, _ in _rules(settings.hygiene, language)]
    return "\n".join([f"{text('rules.title', language)}:", *lines])


def _rules(settings: HygieneSettings, language: str) -> list[tuple[str, str]]:
    """Each order and its reason, less limits that are off and rules with no limit left."""
    span = sorted({settings.compact_minutes, settings.session_minutes})
    minutes = text("rules.range", language).join(
        f"{x:g}" for x in span if 0 < x <= settings.session_minutes
    )
    amounts = {
        "calls": settings.compact_calls,
        "minutes": settings.compact_minutes,
        "share" if "%" in str(settings.compact_context) else "tokens": settings.compact_context,
        "degradation": settings.advise_on_degradation,
    }
    each = [text(f"rules.{name}", language, amount=x) for name, x in amounts.items() if x]
    limits = text("rules.or", language).join(filter(None, (", ".join(each[:-1]), *each[-1:])))
    figures = {"length": minutes, "compact": limits}
    return [
        (
            text(f"rule.{name}", language, amount=figures.get(name)),
            text(f"rule.{name}.why", language),
        )
        for name in _RULES
        if figures.get(name) != ""
    ]
