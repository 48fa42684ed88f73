"""The portal's pages, by address."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Callable
from http import HTTPStatus
from pathlib import PurePath
from urllib.parse import parse_qs, quote, unquote, urlencode, urlsplit

from jinja2 import Environment, PackageLoader, StrictUndefined
from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.notes.library import Library
from cockpit.notes.links import Links
from cockpit.notes.note import Note
from cockpit.notes.render import gist
from cockpit.notes.search import filtered, search
from cockpit.portal.markdown import NoteHtml
from cockpit.text.display import one_line, plural
from cockpit.text.words import nfc
from cockpit.workspace import Workspace

PAGE_SIZE = 100


class Page(Struct):
    text: str
    status: HTTPStatus = HTTPStatus.OK
    content_type: str = "text/html"


class Pages:
    def __init__(self, workspace: Workspace) -> None:
        self._library = Library(workspace)
        self._templates = Environment(
            loader=PackageLoader("cockpit.portal"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.globals.update(
            list_url=_list_url, plural=plural, gist=gist, one_line=one_line
        )

    def get(self, address: str) -> Page:
        try:
            return self._route(address)
        except (CockpitError, ValueError) as error:
            return self.refusal(HTTPStatus.BAD_REQUEST, str(error))

    def _route(self, address: str) -> Page:
        parts = urlsplit(address)
        fields = {name: values[0] for name, values in parse_qs(parts.query).items()}
        if parts.path == "/":
            number = fields.get("page", "")
            page = max(1, int(number)) if number.isdecimal() else 1
            return self._list(fields.get("q", ""), fields.get("tag", ""), page)
        if parts.path == "/tags":
            notes = self._library.notes()
            counts = Counter(tag for note in notes for tag in set(map(str.lower, note.tags)))
            return self._page("tags.html", tags=sorted(counts.items(), key=lambda t: (-t[1], t[0])))
        if parts.path.startswith("/note/"):
            return self._note(
                nfc(unquote(parts.path.removeprefix("/note/"))), fields.get("file", "")
            )
        if parts.path == "/skipped":
            return self._page("skipped.html", problems=self._library.problems())
        if parts.path == "/portal.css":
            return Page(
                self._templates.get_template("portal.css").render(), content_type="text/css"
            )
        return self.refusal(HTTPStatus.NOT_FOUND, "There is no such page.")

    def _list(self, query: str, tag: str, page: int) -> Page:
        everything = self._library.notes()
        notes = search(filtered(everything, "tag", tag) if tag else everything, query)
        return self._page(
            "list.html",
            notes=notes[(page - 1) * PAGE_SIZE : page * PAGE_SIZE],
            found=len(notes),
            is_empty=not everything,
            problems=self._library.problems(),
            url_of=_addresses(everything),
            query=query,
            tag=tag,
            page=page,
            has_more=len(notes) > page * PAGE_SIZE,
        )

    def _note(self, key: str, file: str) -> Page:
        notes = self._library.notes()
        named = [note for note in notes if note.key == key]
        if not named:
            broken = (x for x in self._library.problems() if nfc(PurePath(x.path).stem) == key)
            why = next((f"{x.path} is skipped: {x.reason}." for x in broken), "")
            return self.refusal(HTTPStatus.NOT_FOUND, why or f"There is no note {key}.")
        note = next((note for note in named if _file_mark(note) == file), named[0])
        links, url_of = Links(notes), _addresses(notes)
        return self._page(
            "note.html",
            note=note,
            sections=NoteHtml(note, links, url_of).sections(),
            linking=links.linking_to(note),
            twins=[other for other in named if other is not note],
            url_of=url_of,
        )

    def refusal(self, status: HTTPStatus, message: str) -> Page:
        return Page(self._page("refusal.html", status=status, message=message).text, status)

    def _page(self, template: str, **values: object) -> Page:
        return Page(self._templates.get_template(template).render({"query": ""} | values))


def _addresses(notes: list[Note]) -> Callable[[Note], str]:
    """Gives a note's address. Notes that share an id are told apart by their files."""
    counts = Counter(note.key for note in notes)

    def url_of(note: Note) -> str:
        file = f"?file={_file_mark(note)}" if counts[note.key] > 1 else ""
        return f"/note/{quote(note.key, safe='')}{file}"

    return url_of


def _file_mark(note: Note) -> str:
    return f"{zlib.crc32(note.path.encode()):08x}"


def _list_url(**fields: object) -> str:
    return "/?" + urlencode({name: value for name, value in fields.items() if value})
