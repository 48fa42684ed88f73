"""The figures that Grok Build keeps beside a session."""

from __future__ import annotations

from cockpit.model import Usage
from cockpit.parsers.base import Source
from cockpit.parsers.shared.documents import read_object
from cockpit.parsers.shared.values import as_text, total

SIGNALS = "signals.json"


def last_usage(source: Source) -> Usage:
    """Of no tokens, if the file is missing."""
    signals = read_object(source.path.with_name(SIGNALS))
    window, model = total(signals, "contextWindowTokens"), as_text(signals.get("primaryModelId"))
    return Usage(total(signals, "contextTokensUsed"), window or None, model=model)
