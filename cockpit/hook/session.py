"""What each occasion does to a session's state, and which occasions need more than the state."""

import os

from cockpit.parsers.hooks import Occasion, hooks_for
from cockpit.state.sessions import State

_LABEL_LIMIT = 80
_WAITS_KEPT = 60
_VIEWERS = ("cat ", "cd ", "echo ", "grep ", "head ", "ls ", "nl ", "rg ", "sed -n ", "tail ")
_SEPARATORS = str.maketrans("|;&", "\n\n\n")


def identify(state: State, occasion: Occasion, environ: dict[str, str]) -> None:
    """Notes which session this is, and where it runs."""
    state.agent = occasion.agent
    state.cwd = state.cwd or occasion.project or occasion.cwd
    state.pid = occasion.pid or state.pid
    if not occasion.subagent:  # whose events may name its own file and window
        state.transcript = occasion.transcript or state.transcript
        state.window_size = occasion.window or state.window_size
    team = " ".join(environ.get("COCKPIT_TEAM", "").split())
    state.team = "".join(filter(str.isprintable, team))[:_LABEL_LIMIT] or state.team
    state.pane = environ.get("TMUX_PANE", "")
    state.tmux_socket = environ.get("TMUX", "").rsplit(",", 2)[0]


def record(state: State, occasion: Occasion, environ: dict[str, str], now: float) -> None:
    kind, asked = occasion.kind, state.waiting
    if kind == "prompt" and state.idle and state.idle != state.started and not occasion.subagent:
        _note_wait(state, state.idle, now, is_mid_turn=False)
    if kind == "start" and occasion.source != "compact":
        state.started, state.idle, state.pid, state.cwd = now, now, None, occasion.cwd
    elif kind == "start":
        forget_context(state)
        state.compacted, state.owes_checkpoint = now, True
    elif kind in ("stop", "interrupt"):
        state.idle = now
    elif kind != "end" and not occasion.subagent:
        state.idle = None
    identify(state, occasion, environ)
    state.started, state.updated = state.started or now, now
    if kind == "wait":
        state.waiting, state.waiter, state.wants = now, occasion.subagent, ""
    elif kind not in ("call", "brief", "subagent") or occasion.subagent == state.waiter:
        state.waiting, state.wants = None, ""  # another thread's call answers no request
    if asked and state.waiting != asked and kind in ("call", "wait", "prompt", "interrupt"):
        _note_wait(state, asked, now - occasion.seconds, is_mid_turn=True)
    if kind in ("start", "prompt", "end"):  # a call's hook can outlast the session
        state.ended = now if kind == "end" else None


def has_transcript(state: State) -> bool:
    return os.path.isfile(hooks_for(state.agent).file_of(state.transcript))


def _note_wait(state: State, start: float, end: float, *, is_mid_turn: bool) -> None:
    if end > start:
        wait = [round(start, 1), round(end, 1), int(is_mid_turn)]
        state.waits = [*state.waits[1 - _WAITS_KEPT :], wait]


def forget_context(state: State) -> None:
    """Begins the count anew after a compaction, in which the model lost what it was given."""
    state.calls, state.given, state.advice, state.held = 0, [], {}, []


def needs_handler(occasion: Occasion, state: State, *, rules: bool) -> bool:
    """Whether the state alone cannot answer. Nor can it for a call that `may_have_failed`."""
    if occasion.kind == "call":
        return not occasion.subagent and (not state.language or state.owes_checkpoint)
    if occasion.kind == "subagent":
        return rules
    return occasion.kind in ("start", "prompt", "brief", "wait", "stop")


def may_have_failed(occasion: Occasion) -> bool:
    """Whether the analysis could judge the call to have failed. It is cheap, and misses none."""
    if occasion.outcome not in ("ok", "unknown"):
        return occasion.outcome in ("failed", "invalid")
    if not (occasion.command and occasion.output):
        return False
    may_complain = ": " in occasion.output[:60] and " -" in occasion.command
    if (only_views := _only_views(occasion.command)) and not may_complain:
        return False
    from cockpit.analysis.shell.hidden_exit import shows_failure, shows_server_error, was_not_taken

    if (is_misused := was_not_taken(occasion.output)) or only_views:
        return is_misused
    is_request = "curl" in occasion.command or "http" in occasion.command
    return shows_failure(occasion.output) or (is_request and shows_server_error(occasion.output))


def _only_views(command: str) -> bool:
    """Whether it only prints files, which are full of the words of errors."""
    line = command.replace("2>&1", "").replace("2>/dev/null", "")
    parts = filter(None, map(str.strip, line.translate(_SEPARATORS).split("\n")))
    return ">" not in line and all(f"{part} ".startswith(_VIEWERS) for part in parts)
