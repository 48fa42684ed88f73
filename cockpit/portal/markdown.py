"""A note's Markdown as HTML. Its own HTML stays text, and it loads nothing from elsewhere."""

from __future__ import annotations

from collections.abc import Callable
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup

from cockpit.notes.note import Note

_LINK_LIMIT = 400
Resolver = Callable[[str], Note | None]


def note_url(note: Note) -> str:
    return f"/note/{quote(note.key, safe='')}"


def render_markdown(text: str, resolve: Resolver) -> Markup:
    """`resolve` gives the note that a [[link]] names."""
    parser = MarkdownIt("js-default", {"breaks": True}).disable("image")
    parser.inline.ruler.before("link", "wiki_link", _wiki_link)
    return Markup(parser.render(text, {"resolve": resolve}))


def _wiki_link(state: StateInline, silent: bool) -> bool:
    """[[id]], [[id#heading]] and [[id|label]], as Obsidian writes them."""
    if not state.src.startswith("[[", state.pos):
        return False
    end = state.src.find("]]", state.pos, min(state.posMax, state.pos + _LINK_LIMIT))
    inside = state.src[state.pos + 2 : end]
    if end < 0 or not inside.strip() or "\n" in inside or "[" in inside:
        return False
    if not silent:
        target, _, label = inside.partition("|")
        note = state.env["resolve"](target.partition("#")[0])
        tag = "a" if note else "span"
        missing = {"class": "missing", "title": "No such note"}
        state.push("wiki_open", tag, 1).attrs.update({"href": note_url(note)} if note else missing)
        state.push("text", "", 0).content = label.strip() or (note.title if note else target)
        state.push("wiki_close", tag, -1)
    state.pos = end + 2
    return True
