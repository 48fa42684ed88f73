"""Tells waiting for something from being stuck on it."""

import re

from cockpit.analysis.actions import Action
from cockpit.analysis.shell.outputs import last_line

_NOT_YET = r"(?i)(?<![a-z])(?:pending|queued|waiting|starting up|in.?progress|not.?ready)\b|대기"
_AT_WORK = r"(?i)\b(?:running|starting|building|processing|provisioning|deploying|creating)\b|진행"
_NOT_UP = r"(?i)refused|connect|\b503\b|no response|^(?:exit code \d+)?$"
_ASKS_FOR_STATE = r"(?i)[/._-](?:status|health|ready|ping|progress)|isready|poll|^gh api"


def is_polling(action: Action, *, after_a_wait: bool) -> bool:
    """Whether to expect the same command again, with nothing done in between."""
    if not action.command:
        return False
    failed, waited = action.verdict == "failed", after_a_wait or action.command.waits
    if action.run.purpose == "check":
        return waited and not failed
    ending = last_line(action.output)
    if waited or re.search(_NOT_YET, ending):
        return True
    asks_for_state = re.search(_ASKS_FOR_STATE, action.line)
    if failed:
        return bool(asks_for_state and re.search(_NOT_UP, ending))
    return bool(asks_for_state or re.search(_AT_WORK, ending))
