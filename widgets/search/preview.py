"""The selected result, at its match."""

from __future__ import annotations

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from cockpit.history.archive import Archive, Session
from cockpit.history.reader import Pages
from cockpit.model import Reply
from cockpit.notes.note import Note
from cockpit.search.find_in_transcript import Matcher, Spot
from cockpit.search.lookup import Item
from cockpit.search.notes import note_text
from cockpit.search.results import Found
from cockpit.text.display import one_line
from cockpit.widgets.common.lines import NOTICE
from cockpit.widgets.transcript.captions import title
from cockpit.widgets.transcript.view import TranscriptView


class Preview(Vertical):
    DEFAULT_CSS = """
    Preview > Static {
        height: 1; padding: 0 1; background: $surface; text-wrap: nowrap; text-overflow: ellipsis;
    }
    """

    def __init__(self, archive: Archive) -> None:
        super().__init__()
        self.view = TranscriptView(has_cursor=False)
        self._archive = archive
        self._caption = Static()
        self._shown: tuple[Item | None, str] | None = None

    def compose(self) -> ComposeResult:
        yield self._caption
        yield self.view

    def show(self, item: Item | None, transcript: Session | None, matcher: Matcher) -> None:
        """`transcript` is the one that the item's best hit is in."""
        if self._shown == (item, matcher.text):
            return
        self._shown = item, matcher.text
        if isinstance(item, Note):
            self._caption.update(Content.assemble("note ", (one_line(item.key, 300), "bold")))
            self.view.show([Reply(text=note_text(item))], 0, matcher)
        elif item and transcript:
            self._caption.update(title(item.session, transcript))
            pages = Pages(self._archive, transcript.transcript, transcript.length)
            self.view.show(pages, spots(item)[0].position, matcher, transcript.cwd)
        else:
            self._caption.update("")
            self.view.show((), 0, matcher)

    def on_transcript_view_unreadable(self, message: TranscriptView.Unreadable) -> None:
        self._caption.update(Content.styled(f"Cannot read: {one_line(message.reason)}", NOTICE))


def spots(found: Found) -> list[Spot]:
    """Where to open it, best first: at its hits, else at its end."""
    end = Spot(found.session.transcript, found.session.length - 1)
    return [Spot(hit.transcript, hit.position) for hit in found.hits] or [end]
