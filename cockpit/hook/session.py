"""What each event does to a session's state, and what can be said from the state alone."""

import os

from cockpit.hook.payload import Payload
from cockpit.hook.reply import Reply
from cockpit.state.sessions import State
from cockpit.text.translations import text

_LABEL_LIMIT = 80


def identify(state: State, payload: Payload) -> None:
    """Which session this is, and where it runs."""
    environ = os.environ
    state.agent = payload.agent
    project = payload.agent == "claude" and environ.get("CLAUDE_PROJECT_DIR")
    state.cwd = state.cwd or project or payload.text("cwd")
    if not payload.subagent:  # in Codex, a subagent's events name its own file
        state.transcript = payload.text("transcript_path") or state.transcript
    team = " ".join(environ.get("COCKPIT_TEAM", "").split())
    state.team = "".join(filter(str.isprintable, team))[:_LABEL_LIMIT] or state.team
    state.pane = environ.get("TMUX_PANE", "")
    state.tmux_socket = environ.get("TMUX", "").rsplit(",", 2)[0]
    if payload.agent == "claude" and (pid := environ.get("CLAUDE_PID", "")).isdecimal():
        state.pid = int(pid)
    if size := payload.within("context_window").number("context_window_size"):
        state.window_size = state.window_size if payload.subagent else int(size)


def record(state: State, payload: Payload, now: float) -> None:
    if payload.kind == "start" and payload.text("source") != "compact":
        state.started, state.idle, state.pid, state.cwd = now, now, None, payload.text("cwd")
    elif payload.kind == "start":
        forget_context(state)
        state.compacted, state.owes_checkpoint = now, True
    elif payload.kind == "stop":
        state.idle = now
    elif payload.kind != "end" and not payload.subagent:
        state.idle = None
    identify(state, payload)
    state.started, state.updated = state.started or now, now
    state.waiting = now if payload.kind == "wait" else None
    if payload.kind in ("start", "prompt", "end"):  # a call's hook can outlast the session
        state.ended = now if payload.kind == "end" else None


def forget_context(state: State) -> None:
    """After a compaction the count begins anew, and the model has lost what it was given."""
    state.calls, state.given, state.advice = 0, [], {}


def count_call(state: State, payload: Payload, reply: Reply) -> None:
    if payload.subagent or payload.was_interrupted:
        return
    if (call := payload.text("tool_use_id")) in state.precounted:
        state.precounted.remove(call)
        return
    state.calls += 1
    past = state.calls - state.compact_calls
    is_repeat = past > 0 and state.repeat_calls > 0 and past % state.repeat_calls == 0
    if state.compact_calls and (past == 0 or is_repeat):
        line = text("nudge", state.language, calls=state.calls, compact=state.compact_command)
        reply.tell("nudge", line, f"call {state.calls}")


def advise(state: State, reply: Reply, now: float) -> None:
    """The most pressing advice that is due, unless some was given lately."""
    if state.advised is not None and 0 <= now - state.advised < state.quiet_seconds:
        return
    for key, line in state.advice.items():
        if is_first_time(state.told, key):
            state.advised = now
            reply.tell("advice", line, key.partition(":")[0])
            return


def is_first_time(said: list[str], key: str, limit: int = 500) -> bool:
    """Adds the key to what was said, which keeps its newest `limit` entries."""
    if key in said:
        return False
    said.append(key)
    del said[:-limit]
    return True
