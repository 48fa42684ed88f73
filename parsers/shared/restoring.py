"""Turns archived events back into what an agent needs to resume their session."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from msgspec.structs import replace

from cockpit.model import Call, Compaction, Event, Prompt, Reply, Result, Usage
from cockpit.parsers.shared.values import Json
from cockpit.text.display import clip_middle

Restored = Prompt | Reply | Call | Result | Usage | Compaction

_SUMMARY_LIMIT = 20_000
_SPEECH_LIMIT = 1500


def conversation(events: Iterable[Event]) -> Iterator[Restored]:
    """The main thread, with one result for each call that had any: its last.

    Thinking is left out, for a provider accepts it only with a signature that is not archived.
    """
    own = [event for event in events if not event.subagent]
    results = {event.call: event for event in own if isinstance(event, Result)}
    called, ended = set(), set()
    for event in own:
        if isinstance(event, Call) and event.id not in called:
            called.add(event.id)
            yield event
        elif isinstance(event, Result) and event.call in called and event.call not in ended:
            ended.add(event.call)
            yield results[event.call]
        elif isinstance(event, Prompt | Reply):
            yield event if event.text.strip() else replace(event, text="(a picture)")
        elif isinstance(event, Usage | Compaction):
            yield event


def summary(earlier: Iterable[Restored]) -> str:
    """Stands in for a compaction's own summary, which is not archived."""
    speech = (
        f"{'User' if isinstance(event, Prompt) else 'Assistant'}: "
        + clip_middle(event.text, _SPEECH_LIMIT)
        for event in earlier
        if isinstance(event, Prompt | Reply)
    )
    return "Excerpts of the conversation so far:\n\n" + clip_middle(
        "\n\n".join(speech), _SUMMARY_LIMIT
    )


def other_arguments(call: Call) -> Json:
    """The arguments in the call's `detail`, as far as its `key: value` lines tell."""
    start, *pieces = re.split(r"(?m)(?:^|\n)([\w-]+): ", call.detail)
    values: dict[str, list[str]] = {"input": [start]} if start else {}
    for key, value in zip(pieces[::2], pieces[1::2], strict=True):
        values.setdefault(key, []).append(value)
    return {key: found if len(found) > 1 else found[0] for key, found in values.items()}


def timestamp(time: float | None) -> str:
    moment = datetime.fromtimestamp(time, UTC) if time else datetime.now(UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
