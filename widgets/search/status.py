"""What the search screen says about its answer."""

from __future__ import annotations

from textual.content import Content

from cockpit.history.background import IndexStatus
from cockpit.search.filters import NAMES
from cockpit.search.lookup import Outcome
from cockpit.search.results import MATCH_NOTES, Found
from cockpit.text.display import one_line, plural
from cockpit.widgets.common.lines import BLANK, NOTICE, bar, first_fitting, muted, spread
from cockpit.widgets.panes.search import skipped_files

_KINDS = {  # the longest first
    "near": (MATCH_NOTES["near"], "No exact match. These are near.", "near"),
    "related": (MATCH_NOTES["related"], "Only some of the words", "related"),
}
_FILTERS = " ".join(f"{name}:" for name in NAMES)
_BAR_WIDTH = 6


def status_line(outcome: Outcome | None, index: IndexStatus, width: int) -> Content:
    aside = first_fitting(width // 2, *_index_notes(index))
    room = width - aside.cell_length - bool(aside)
    return spread(first_fitting(room, *_summaries(outcome)) if outcome else BLANK, aside, width)


def filter_hint(width: int) -> Content:
    hints = (
        f'Narrow with {_FILTERS} "a phrase" -word',
        f"Narrow with {_FILTERS}",
        "Narrow with agent: project: file: since: role:",
        "Narrow with agent: since:",
    )
    return first_fitting(width, *map(muted, hints))


def why_empty(outcome: Outcome, index: IndexStatus, scope_key: str) -> Content:
    """What happened, and what to do next."""
    if outcome.is_damaged and index.running:
        return _explained("The index is damaged.", "It is being repaired; results will follow.")
    if outcome.problem:
        return _explained("Cannot search.", f"{one_line(outcome.problem, 400)}.")
    if index.running and not outcome.archived:
        return _explained("Nothing is indexed yet.", "Results appear as history is read.")
    if index.running and index.share is not None:
        return _explained("No match yet.", "History is still being indexed, newest first.")
    if index.error:
        cause = f"Indexing stopped: {one_line(index.error, 400)}. See `cockpit doctor`."
        return _explained("No match." if outcome.archived else "Nothing is indexed.", cause)
    if not outcome.archived:
        advice = "No agent history was found. `cockpit doctor` shows where it looked."
        return _explained("Nothing is indexed.", advice)
    if outcome.request.project is not None:
        return _explained("No match in this project.", f"Press {scope_key} to search all projects.")
    advice = "Loosen a filter." if outcome.is_listing else "Try other words, or fewer filters."
    return _explained(f"No match in {plural(outcome.archived, 'session')}.", advice)


def _explained(what: str, advice: str) -> Content:
    return Content.assemble((what, "bold"), "\n", muted(advice))


def _summaries(outcome: Outcome) -> list[Content]:
    """The longest first."""
    if not outcome.items:
        return []
    if outcome.is_listing:
        return [muted("Recent sessions"), muted("Recent")]
    sessions, notes = outcome.session_count, len(outcome.items) - outcome.session_count
    looser = sum(isinstance(x, Found) and x.match != outcome.match for x in outcome.items)
    is_open_ended = outcome.has_more and not looser
    counted = f"{sessions}+ sessions" if is_open_ended else plural(sessions - looser, "session")
    counted += f", {looser} related" * bool(looser)
    counted += f", {plural(notes, 'note')}" * bool(notes)
    if outcome.match in _KINDS:
        kinds = [Content.styled(kind, NOTICE) for kind in _KINDS[outcome.match]]
        return [kinds[0] + muted(f" {counted}"), *kinds]
    if outcome.match == "none":
        return [muted(counted), muted(plural(notes, "note"))]
    return [muted(f"Exact match · {counted}"), muted(f"exact · {counted}"), muted("exact")]


def _index_notes(index: IndexStatus) -> list[Content]:
    if index.running and index.share is not None:
        words = Content(f"indexing {int(100 * index.share)}%")
        return [bar(index.share, _BAR_WIDTH, "$text-primary") + words.pad_left(1), words]
    if index.running:
        return [muted("catching up")]
    if index.error:
        return [Content.styled("not indexing", NOTICE)]
    return skipped_files(index)
