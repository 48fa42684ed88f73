"""Spaces out, over all sessions, the reminders that the person does not act on."""

import json
import os

from cockpit.files import write_atomically
from cockpit.hook.speech import Speech
from cockpit.locks import FileLock

Unheeded = dict[str, list[float]]  # by topic: how often in a row it was said, and when last

_FILE = "reminders"
_FREE = 3  # times that a topic comes without a pause
_FIRST_PAUSE, _LONGEST_PAUSE = 86_400, 14 * 86_400


def hush(speech: Speech, unheeded: Unheeded, now: float) -> None:
    """Drops the reminders that are not due, and counts those that are. Each pause doubles."""
    if speech.was_heeded:
        for topic in ("advice", "collapse"):
            unheeded.pop(topic, None)
    for topic in set(filter(None, map(_topic, speech.lines))):
        count, last = unheeded.get(topic, (0, 0))
        pause = min(_FIRST_PAUSE * 2 ** min(count - _FREE, 9), _LONGEST_PAUSE)
        if count >= _FREE and abs(now - last) < pause:
            speech.lines = [line for line in speech.lines if _topic(line) != topic]
        else:
            unheeded[topic] = [count + 1, now]


def hush_by_record(speech: Speech, folder: str, now: float) -> None:
    """As `hush`, by the record in the state folder. Most answers need not open it."""
    if not speech.was_heeded and not any(map(_topic, speech.lines)):
        return
    path = os.path.join(folder, _FILE)
    with FileLock(f"{path}.lock", wait=2):
        try:
            with open(path, "rb") as file:
                unheeded = {name: [int(n), float(at)] for name, (n, at) in json.load(file).items()}
        except (OSError, ValueError, TypeError, AttributeError):
            unheeded = {}
        hush(speech, unheeded, now)
        write_atomically(path, json.dumps(unheeded))


def _topic(line: dict[str, str]) -> str:
    if line["kind"] == "advice" and line["why"] == "collapse":
        return "collapse"
    return line["kind"] if line["kind"] in ("advice", "brief") else ""
