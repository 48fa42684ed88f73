"""Spaces out, over all sessions, the reminders that the person does not act on."""

import json
import os

from cockpit.files import write_atomically
from cockpit.hook.speech import Speech, given_mark
from cockpit.locks import FileLock

Unheeded = dict[str, list[float]]  # by topic: how often in a row it was said, and when last

_FILE = "reminders"
_FREE = {"advice": 2}  # times that a topic comes without a pause; else once
_FIRST_PAUSE, _LONGEST_PAUSE = 3 * 86_400, 14 * 86_400
_TOPICS_KEPT = 200


def hush(speech: Speech, unheeded: Unheeded, now: float) -> None:
    """Drops the reminders that are not due, and counts those that are. Each pause doubles."""
    if speech.was_heeded:
        unheeded.pop("advice", None)
    for topic in set(filter(None, map(_topic, speech.lines))):
        count, last = unheeded.pop(topic, (0, 0))
        pauses = count - _FREE.get(topic, 1)
        pause = min(_FIRST_PAUSE * 2 ** min(pauses, 9), _LONGEST_PAUSE) if pauses >= 0 else 0
        if abs(now - last) < pause:
            speech.lines = [line for line in speech.lines if _topic(line) != topic]
        else:
            count, last = count + 1, now
        unheeded[topic] = [count, last]
    for topic in list(unheeded)[:-_TOPICS_KEPT]:
        del unheeded[topic]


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
    """What a line to the person repeats. The model gets a fix every time, announced or not."""
    if line["kind"] == "fix" and line["to"] == "person":
        return given_mark("fix", line["why"])
    return line["kind"] if line["kind"] in ("advice", "brief") else ""
