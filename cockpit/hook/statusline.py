"""Claude Code's status line: the meter, the calls and the stuck mark, after the person's own."""

import os
import sys

from cockpit.hook.faults import Guard
from cockpit.hook.invocation import Invocation
from cockpit.hook.session import identify
from cockpit.parsers.claude.hooks import HOOKS, meter_in, quotas_in, status_line_shell
from cockpit.parsers.hooks import Fields
from cockpit.state.sessions import EditedState, State, read_state
from cockpit.text.translations import text

_CELLS = 10
_COLOURS = {"peak": "32", "declining": "33", "collapse": "31", "stuck": "1;31"}
_WRAPPED_SECONDS = 5


def print_status_line(invocation: Invocation, guard: Guard, data: bytes) -> None:
    """Prints the person's own line and then ours. Either comes even if the other fails."""
    if invocation.wrap:
        with guard:
            _print(_run_wrapped(invocation.wrap, data))
    occasion = HOOKS.read(status := Fields.parse(data), os.environ)
    occasion.check()
    tokens, percent = meter_in(status)
    state = read_state(invocation.state, occasion.session) or State()
    _print(status_line(state, tokens, percent).encode())
    with EditedState(invocation.state, occasion.session) as state:
        identify(state, occasion, dict(os.environ))
        state.quotas = quotas_in(status) or state.quotas
        if tokens and percent:
            if _step(state, tokens, percent) != _step(state, state.tokens or 0, state.percent or 0):
                state.digested = None  # advice may be due, so the next call has it looked into
            state.tokens, state.percent = tokens, percent


def status_line(state: State, tokens: int, percent: float | None) -> str:
    language = state.language
    parts = [text("zone.unknown", language)]
    if tokens and percent is not None:
        shown = min(100, int(percent + 0.5))
        zone = _zone(state.zones, tokens, shown)
        filled = (shown * _CELLS + 50) // 100
        bar = _paint(zone, "█" * filled) + "░" * (_CELLS - filled)
        parts = [f"{bar} {shown}% {text('zone.' + zone, language)}"]
    parts.append(text("call" if state.calls == 1 else "calls", language, calls=state.calls))
    if state.stuck:
        parts.append(_paint("stuck", text("stuck", language, count=state.stuck)))
    return " · ".join(parts)


def _step(state: State, tokens: int, percent: float) -> tuple[str, float]:
    return _zone(state.zones, tokens, percent), percent // 10


def _zone(zones: dict[str, str], tokens: int, percent: float) -> str:
    for zone in ("collapse", "declining"):
        level = zones[zone]
        if (percent if level.endswith("%") else tokens) >= float(level.removesuffix("%")):
            return zone
    return "peak"


def _paint(meaning: str, words: str) -> str:
    if os.environ.get("NO_COLOR") or not words:
        return words
    return f"\x1b[{_COLOURS[meaning]}m{words}\x1b[0m"


def _run_wrapped(command: str, data: bytes) -> bytes:
    import subprocess

    shell = status_line_shell(os.environ)
    return subprocess.run(
        [shell, "-c", command] if shell else command,
        shell=not shell,
        input=data,
        stdout=subprocess.PIPE,
        timeout=_WRAPPED_SECONDS,
        check=False,
    ).stdout


def _print(line: bytes) -> None:
    if line.strip():
        sys.stdout.buffer.write(line.rstrip(b"\r\n") + b"\n")
        sys.stdout.flush()
