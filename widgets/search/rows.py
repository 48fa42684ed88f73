"""A result as two lines: what it is, then when it was and the line that matched."""

from __future__ import annotations

from rich.cells import cell_len
from textual.content import Content, Span

from cockpit.notes.note import Note
from cockpit.search.evidence import snippet
from cockpit.search.find_in_transcript import Matcher
from cockpit.search.lookup import Item
from cockpit.search.results import Found
from cockpit.text.display import one_line, plural, short_day
from cockpit.text.words import nfc
from cockpit.widgets.common.lines import GOOD, HIGHLIGHT, NOTICE, fitted, muted, spread
from cockpit.widgets.transcript.captions import origin

_DATE_WIDTH = 7


def result_lines(item: Item, matcher: Matcher, width: int, now: float) -> tuple[Content, Content]:
    if isinstance(item, Note):
        name, source = item.title, "" if item.is_own else one_line(item.source, width // 3)
        label, line = Content.styled("note", f"bold {GOOD}"), _note_line(item, matcher)
    else:
        name, source = item.session.title, origin(item.session, max(6, width // 4))
        moment = item.hits[0].time if item.hits else None
        label, line = muted(short_day(moment or item.session.updated, now)), _session_line(item)
        if item.match == "related":
            label = fitted(label, _DATE_WIDTH) + Content.styled("related", NOTICE)
    label = fitted(label, max(_DATE_WIDTH, label.cell_length + 1))
    room = width - label.cell_length
    return (
        spread(Content.styled(one_line(name, width), "bold"), muted(source), width),
        label + fitted(_around_match(nfc(line), matcher, room), room),
    )


def _session_line(found: Found) -> str:
    if found.hits:
        return found.hits[0].text
    tally = found.session.tally
    if tally.first_prompt and tally.first_prompt != found.session.title:
        return one_line(tally.first_prompt, 300)
    return plural(tally.main.total.calls, "tool call")


def _note_line(note: Note, matcher: Matcher) -> str:
    body = nfc(note.body)
    if matches := matcher.highlights(body):
        return snippet(body, *max(matches, key=lambda match: match[1] - match[0]))
    return one_line(note.resolution or note.symptom or body, 300)


def _around_match(text: str, matcher: Matcher, width: int) -> Content:
    """Its start is dropped if the longest match would be out of sight."""
    matches = matcher.highlights(text)
    line = Content(text, [Span(*match, HIGHLIGHT) for match in matches])
    start, end = max(matches, key=lambda match: match[1] - match[0], default=(0, 0))
    if cell_len(text[:end]) < width or not start:
        return line[: width + 1] if matches else muted(text[: width + 1])
    lead = max(0, width - cell_len(text[start:end]) - 2) // 2
    cut = next(
        at for at in range(max(0, start - lead), start + 1) if cell_len(text[at:start]) <= lead
    )
    cut = max(cut, text.find(" ", cut - 1, start) + 1)
    return muted("…" * bool(cut)) + line[cut : cut + width + 1]
