"""Short dated excerpts around hits, to hand to a model or paste into a prompt."""

from __future__ import annotations

from cockpit.history.archive import Archive, Session
from cockpit.history.index.passages import searchable
from cockpit.model import Call, Event, Prompt, Reply, Result
from cockpit.projects import project_name
from cockpit.search.results import MATCH_MARKS, Answer, Highlighter
from cockpit.text.display import day, inert, one_line
from cockpit.text.events import as_diff, role_of
from cockpit.text.reference import as_reference
from cockpit.text.words import nfc

EXCERPT_SIZE = 1200
_LOOK_BACK, _LOOK_AHEAD = 80, 120  # events
_SMALLEST_EXCERPT = 450  # better fewer sessions than shorter excerpts


def heading(session: Session, time: float | None = None) -> str:
    where = " · ".join(filter(None, (project_name(session.project), session.agent)))
    return inert(f"{day(time or session.updated)} · {where} · {session.title} ({session.id})")


def excerpt(
    archive: Archive,
    session: Session,
    transcript: int,
    position: int,
    size: int = EXCERPT_SIZE,
    highlights: Highlighter = lambda _: [],
) -> str:
    """The event at `position`, with the request before it and how that turn ended.

    At most `size` characters. Wrap it with `as_reference` before a model sees it.
    """
    first = max(0, position - _LOOK_BACK)
    pairs = searchable(archive.stream(transcript, first, position + _LOOK_AHEAD))
    around = {at: (x, as_shown(x, text)) for at, (x, text) in enumerate(pairs, first) if text}
    chosen = _telling_positions({at: event for at, (event, _) in around.items()}, position)
    lines = [heading(session, around[chosen[0]][0].time if chosen else None)]
    room = size - len(lines[0])
    parts = {}
    for left, at in zip(
        range(len(chosen), 0, -1), sorted(chosen, key=lambda x: len(around[x][1])), strict=True
    ):
        event, text = around[at]
        label = f"{label_of(event)}: "
        share = room // left - len(label) - 1
        if share > 20:
            parts[at] = label + _cut(inert(nfc(text)).strip(), share, highlights)
            room -= len(parts[at]) + 1
    return "\n".join([*lines, *(parts[at] for at in sorted(parts))])[:size]


def excerpts_within(archive: Archive, answer: Answer, budget: int) -> str:
    """The best results as one reference block of at most `budget` bytes. Empty if none fits."""
    results = answer.results[: max(1, budget // _SMALLEST_EXCERPT // 2)]
    room = budget - len(as_reference("history", "").encode())
    parts: list[str] = []
    for left, result in zip(range(len(results), 0, -1), results, strict=True):
        hit, session = result.hits[0] if result.hits else None, result.session
        place = (hit.transcript, hit.position) if hit else (session.transcript, 0)
        size = share = room // left - 2
        while size > 0:  # a Korean character takes three bytes
            text = excerpt(archive, session, *place, size, answer.highlights)
            text += f"\n({MATCH_MARKS[result.match]})" if result.match in MATCH_MARKS else ""
            if len(text.encode()) <= share:
                parts.append(text)
                room -= len(text.encode()) + 2
                break
            size = min(size - 1, size * share // len(text.encode()))
    return as_reference("history", "\n\n".join(parts)) if parts else ""


def _telling_positions(events: dict[int, Event], position: int) -> list[int]:
    """The one asked for comes first."""
    own = min(events, key=lambda at: (at < position, abs(at - position)), default=None)
    if own is None:
        return []
    prompts = [at for at, event in events.items() if isinstance(event, Prompt)]
    turn_end = next((at for at in prompts if at > own), max(events) + 1)
    later = [(at, event) for at, event in events.items() if own < at < turn_end]
    asked = [at for at in prompts if at <= own][-1:]
    answered = result.call if isinstance(result := events[own], Result) else None
    calls = {at: event for at, event in events.items() if isinstance(event, Call)}
    called = [at for at, call in calls.items() if call.id == answered]
    edited = [at for at, x in calls.items() if x.edits and min(asked, default=0) <= at < turn_end]
    replied = [at for at, event in later if isinstance(event, Reply)]
    chosen = [own, *asked, *called[-1:], *edited[-1:], *replied[-1:]]
    return list(dict.fromkeys(chosen))


def as_shown(event: Event, text: str) -> str:
    """The event's text, or the diff of its edits."""
    return "\n".join(map(as_diff, event.edits)) if isinstance(event, Call) and event.edits else text


def label_of(event: Event) -> str:
    if isinstance(event, Call):
        return one_line(event.name, 30)
    if isinstance(event, Result):
        return "output" if event.outcome == "ok" else f"output ({event.outcome})"
    return role_of(event) or ""


def _cut(text: str, size: int, highlights: Highlighter) -> str:
    """Around the first match, if there is one."""
    if len(text) <= size:
        return text
    matches = highlights(text)
    room = size - len("……")
    start = max(0, min(matches[0][0] - size // 4, len(text) - room)) if matches else 0
    return f"{'…' * (start > 0)}{text[start : start + room]}{'…' * (start + room < len(text))}"
