"""A session as a Markdown document."""

from __future__ import annotations

import re
import time
from collections.abc import Iterable, Iterator

from cockpit.history.archive import Session
from cockpit.model import Call, Compaction, Event, Interrupt, Prompt, Reply, Result, Thought
from cockpit.text.display import clip_middle, day, inert, one_line

_FOLDED_SIZE = 600


def as_markdown(session: Session, events: Iterable[Event], *, full: bool = True) -> Iterator[str]:
    """Blocks of inert text, to be joined by blank lines. Unless `full`, tool text is cut short."""
    yield f"# {_without_html(one_line(session.title))}"
    facts = (day(session.started), session.agent, session.cwd, session.id)
    yield " · ".join(_code(fact) for fact in facts if fact)
    speaker = ""
    for event in events:
        if not (block := _block(event, full)):
            continue
        now_speaking = "You" if isinstance(event, Prompt) else "Agent"
        if event.subagent:
            now_speaking = "Subagent's task" if isinstance(event, Prompt) else "Subagent"
        if now_speaking != speaker or isinstance(event, Prompt):
            speaker = now_speaking
            clock = time.strftime(" · %Y-%m-%d %H:%M", time.localtime(event.time))
            yield f"## {speaker}{clock if event.time else ''}"
        yield inert(block)


def _block(event: Event, full: bool) -> str:
    match event:
        case Prompt() | Reply():
            return _prose(event.text)
        case Thought():
            return "> " + _prose(event.text).replace("\n", "\n> ") if full else ""
        case Call():
            return _call(event, full)
        case Result():
            verdict = "" if event.outcome in ("ok", "unknown") else f"*{event.outcome}*\n"
            return (verdict + _fenced(event.text, full)).strip()
        case Compaction():
            return "*The context was compacted.*"
        case Interrupt():
            return "*Interrupted.*"
    return ""


def _call(call: Call, full: bool) -> str:
    is_short = len(call.subject) <= 100 and "\n" not in call.subject
    name = f"**{_without_html(one_line(call.name))}**"
    parts = [f"{name} {_code(call.subject)}" if is_short and call.subject else name]
    if not is_short:
        parts.append(_fenced(call.subject, full))
    for edit in call.edits:
        lines = [f"-{x}" for x in edit.old.splitlines()] + [f"+{x}" for x in edit.new.splitlines()]
        parts.append(_fenced("\n".join([f"@@ {edit.path}", *lines]), full, "diff"))
    parts += [f"- [{'x' if x.done else ' '}] {_without_html(one_line(x.text))}" for x in call.todos]
    if full or not call.subject:
        parts.append(_fenced(call.detail, full))
    return "\n".join(filter(None, parts))


def _prose(text: str) -> str:
    """Its own Markdown stays, but HTML outside code becomes text, and an open fence is closed."""
    lines, fence = [], ""
    for line in text.strip().split("\n"):
        marks = re.match(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})", line)
        if fence:
            fence = (
                "" if marks and marks[1].startswith(fence) and line.strip() == marks[1] else fence
            )
        elif marks:
            fence = marks[1]
        else:
            line = _without_html(line)
        lines.append(line)
    return "\n".join([*lines, fence] if fence else lines)


def _without_html(line: str) -> str:
    outside_code = r"(?<![`\\])(`+)(?!`).*?(?<!`)\1(?!`)|<(?=[A-Za-z/!?])"
    return re.sub(outside_code, lambda found: found[0] if found[1] else "&lt;", line)


def _ticks(text: str, fewest: int) -> str:
    return "`" * max(fewest, *(len(run) + 1 for run in re.findall("`*", text)))


def _code(text: str) -> str:
    text = one_line(text, 300)
    return f"{_ticks(text, 1)} {text} {_ticks(text, 1)}" if "`" in text else f"`{text}`"


def _fenced(text: str, full: bool, language: str = "") -> str:
    text = inert(text if full else clip_middle(text, _FOLDED_SIZE)).strip("\n")
    fence = _ticks(text, 3) if "```" in text else "```"
    return f"{fence}{language}\n{text}\n{fence}" if text.strip() else ""
