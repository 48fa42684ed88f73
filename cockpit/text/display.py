"""Text and figures made fit to show."""

from __future__ import annotations

import re
import time

# Not compiled here, for the hook imports this at tool calls.
_ESCAPES = r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b[\]P_^X][^\x07\x1b\n]*(?:\x07|\x1b\\)"
_CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"


def strip_escapes(text: str) -> str:
    """Without colour codes and the other terminal sequences that tools print."""
    return re.sub(_ESCAPES, "", text) if "\x1b" in text else text


def without_surrogates(text: str) -> str:
    """With `?` for each lone surrogate, which cannot be encoded or stored."""
    return text.encode(errors="replace").decode()


def inert(text: str, *, keep_tabs: bool = False) -> str:
    """Text that cannot steer a terminal. Newlines stay."""
    if text.isprintable():
        return text
    whole = re.sub(_CONTROLS, "", without_surrogates(strip_escapes(text)))
    return whole if keep_tabs else whole.expandtabs(4)


def one_line(text: str, limit: int = 120) -> str:
    """Inert text on one line of at most `limit` characters."""
    line = " ".join(inert(text.lstrip()[: 8 * limit]).split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def line_end(text: str, limit: int) -> str:
    """As `one_line`, but a long text loses its start."""
    line = " ".join(inert(text.rstrip()[-8 * limit :]).split())
    return line if len(line) <= limit else "…" + line[1 - limit :].lstrip()


def clip_middle(text: str, limit: int) -> str:
    """The head and tail of long text, `limit` characters in all, with a mark between."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]}\n[…]\n{text[len(text) - limit // 2 :]}"


def bar_rows(shares: list[float], height: int) -> list[str]:
    """A column of blocks for each share of the full height, top row first. Even 0 shows."""
    eighths = [max(1, round(share * height * 8)) for share in shares]
    return [
        "".join(" ▁▂▃▄▅▆▇█"[max(0, min(8, tall - 8 * row))] for tall in eighths)
        for row in reversed(range(height))
    ]


def token_count(tokens: int) -> str:
    """950, 8.2k, 136k, 1M, 2.5B."""
    if tokens < 1000:
        return str(tokens)
    if tokens < 9950:
        return f"{round(tokens / 1000, 1):g}k"
    if tokens < 999_500:
        return f"{round(tokens / 1000)}k"
    if tokens < 999_950_000:
        return f"{round(tokens / 1e6, 1):g}M"
    return f"{round(tokens / 1e9, 1):g}B"


def duration(seconds: float) -> str:
    """40s, 9m, 3h, 12d. Never negative, for clocks disagree."""
    for unit, length, from_ in (("d", 86400, 172_800), ("h", 3600, 7200), ("m", 60, 60)):
        if seconds >= from_:
            return f"{int(seconds // length)}{unit}"
    return f"{max(0, int(seconds))}s"


def ago(seconds: float) -> str:
    """`just now` or `9m ago`, so that it changes once a minute at most."""
    return "just now" if seconds < 60 else f"{duration(seconds)} ago"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith(("h", "x")) else "s")


def day(moment: float | None) -> str:
    """The local date, as 2026-04-14."""
    return time.strftime("%Y-%m-%d", time.localtime(moment)) if moment else "undated"


def minute(moment: float | None) -> str:
    """The local time, as 2026-04-14 09:30. Empty if it is unknown."""
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment)) if moment else ""


def short_day(moment: float | None, now: float) -> str:
    """Apr 14 within the past year, else Apr 2025."""
    if not moment:
        return "undated"
    local = time.localtime(moment)
    recent = now - moment < 330 * 86400
    return f"{time.strftime('%b', local)} {local.tm_mday if recent else local.tm_year}"


def rfc3339(moment: float | None) -> str | None:
    return None if moment is None else time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))
