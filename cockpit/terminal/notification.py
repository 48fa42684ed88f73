"""Desktop notifications that the terminal itself raises, so that they also work over SSH."""

from __future__ import annotations

from collections.abc import Mapping

from cockpit.text.display import one_line


def notification(text: str, environ: Mapping[str, str]) -> str:
    """The sequence to write. A terminal that does not know it ignores it."""
    body = one_line(text).replace(";", ",")
    if "KITTY_WINDOW_ID" in environ:
        sequence = f"\x1b]99;;cockpit: {body}\x1b\\"
    elif "VTE_VERSION" in environ or environ.get("TERM", "").startswith(("rxvt", "foot")):
        sequence = f"\x1b]777;notify;cockpit;{body}\x07"
    else:
        sequence = f"\x1b]9;cockpit: {body}\x07"
    if "TMUX" in environ:  # which passes it on if allow-passthrough is set
        return "\x1bPtmux;" + sequence.replace("\x1b", "\x1b\x1b") + "\x1b\\"
    return sequence
