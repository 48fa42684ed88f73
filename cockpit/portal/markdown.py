"""A note's Markdown as HTML. Its own HTML stays text, and it loads nothing from elsewhere.

Notes hold commands and errors that nobody fenced, and a Markdown renderer would eat their `*`, `_`
and `\\`. So text is shown as it was written, and only fences, tables and links are drawn.
"""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote

from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from cockpit.notes.links import LINK, Links, target_of
from cockpit.notes.note import Note
from cockpit.notes.sections import split_sections
from cockpit.text.markdown import blocks

_INLINE = re.compile(
    rf"(?m)^(?P<hashes>#{{3,6}} )(?P<heading>.+)|(?<!`)(?P<ticks>`+)(?P<code>[^`\n].{{0,2000}}?)"
    rf"(?<!`)(?P=ticks)(?!`)|{LINK}|(?<![^\s(])\*\*(?P<bold>\w[^*\n]{{0,300}})\*\*(?![^\s.,:;)])"
    r"""|(?P<url>https?://[^\s<>"'`]*[^\s<>"'`.,:;)\]])"""
)
_COPIED = ("Symptom", "Resolution")  # sections that keep even the marks of code and links
_PICTURES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}
_PICTURE_BYTES = 5_000_000
_TABLES = MarkdownIt("zero").enable("table")


class NoteHtml:
    def __init__(self, note: Note, links: Links, url_of: Callable[[Note], str]) -> None:
        self._note, self._links, self._url_of = note, links, url_of

    def sections(self) -> Iterator[tuple[str, str, Markup]]:
        """The anchor, heading and HTML of each section that says something."""
        for section in split_sections(self._note.body):
            html = Markup().join(self._blocks(section.text, is_exact=section.name in _COPIED))
            if html:
                heading = section.heading.strip("# *")
                yield _anchor(heading), heading, html

    def _blocks(self, text: str, *, is_exact: bool) -> Iterator[Markup]:
        for block in blocks(text.split("\n")):
            if not block.opening:
                yield from self._prose(block.lines, is_exact)
            elif any(block.lines):
                yield Markup("<pre><code>{}</code></pre>").format("\n".join(block.lines))

    def _prose(self, lines: list[str], is_exact: bool) -> Iterator[Markup]:
        done = 0
        for token in _TABLES.parse("\n".join(lines)):
            if token.type == "table_open" and token.map:
                yield self._text(lines[done : token.map[0]], is_exact)
                yield Markup('<div class="table"><table>')
                done = token.map[1]
            elif token.type == "table_close":
                yield Markup("</table></div>")
            elif token.tag in ("tr", "th", "td"):
                yield Markup(f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>")
            elif token.type == "inline" and token.level > 1:
                yield self._inline(token.content, is_exact)
        yield self._text(lines[done:], is_exact)

    def _text(self, lines: list[str], is_exact: bool) -> Markup:
        text = "\n".join(lines).strip("\n")
        html = Markup('<div class="text">{}</div>').format(self._inline(text, is_exact))
        return html if text.strip() else Markup()

    def _inline(self, text: str, is_exact: bool) -> Markup:
        pieces, done = [], 0
        for found in _INLINE.finditer(text):
            pieces += [escape(text[done : found.start()]), self._marked(found, is_exact)]
            done = found.end()
        return Markup().join([*pieces, text[done:]])

    def _marked(self, found: re.Match[str], is_exact: bool) -> Markup:
        def shown(name: str) -> str:
            return found[0] if is_exact else found[name]

        if found["heading"]:
            anchor = _anchor(found["heading"])
            return Markup('<strong id="{}">{}</strong>').format(anchor, shown("heading"))
        if found["code"]:
            ticks = found["ticks"] * is_exact
            return Markup("{0}<code>{1}</code>{0}").format(ticks, found["code"])
        if found["bold"]:
            return Markup("<strong>{}</strong>").format(shown("bold"))
        return _link(found["url"], found["url"]) if found["url"] else self._linked(found, is_exact)

    def _linked(self, found: re.Match[str], is_exact: bool) -> Markup:
        """What leads nowhere stays as written: `handlers[name](event)` is no link."""
        name, heading = target_of(found)
        label = found["label"] or found["alias"] or ""
        note = self._links.resolve(self._note, found)
        if found["picture"] and not note:
            if source := self._picture(name):
                return Markup('<img src="{}" alt="{}">').format(source, label or name)
            label = f"Image: {label or name}"
        if re.match("(?i)https?://|mailto:", found["address"] or ""):
            return _link(found["address"], found[0] if is_exact else label or found["address"])
        if note:
            url = self._url_of(note) + (f"#{quote(_anchor(heading))}" if heading else "")
            return _link(url, found[0] if is_exact else label or (note.title if name else heading))
        if found["picture"] or found["wiki"] or name.endswith(".md"):
            text = label if found["picture"] and not is_exact else found[0]
            return Markup('<span class="missing" title="Not in the vault">{}</span>').format(text)
        return escape(found[0])

    def _picture(self, name: str) -> str:
        """A picture in the note's own vault as a data address, so that no file is ever served."""
        folder = Path(self._note.path).parent
        vault = next(
            (up.parent for up in (folder, *folder.parents) if up.name == "entries"), folder
        )
        for start in (folder, vault):
            try:
                path = (start / name).resolve()
                kind = _PICTURES.get(path.suffix.lower())
                is_own = kind and path.is_relative_to(vault.resolve()) and path.is_file()
                if is_own and path.stat().st_size <= _PICTURE_BYTES:
                    return f"data:image/{kind};base64,{b64encode(path.read_bytes()).decode()}"
            except (OSError, ValueError, RuntimeError):
                continue
        return ""


def _link(url: str, text: str) -> Markup:
    return Markup('<a href="{}">{}</a>').format(url, text)


def _anchor(heading: str) -> str:
    return re.sub(r"\W+", "-", heading.casefold()).strip("-")
