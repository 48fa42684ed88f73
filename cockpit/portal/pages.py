"""The portal's pages, by address."""

from __future__ import annotations

from collections import Counter
from functools import partial
from http import HTTPStatus
from urllib.parse import parse_qs, unquote, urlencode, urlsplit

from jinja2 import Environment, PackageLoader, StrictUndefined
from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.notes.library import Library
from cockpit.notes.links import Links
from cockpit.notes.render import gist
from cockpit.notes.search import filtered, search
from cockpit.portal.markdown import note_url, render_markdown
from cockpit.text.display import inert, plural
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
            note_url=note_url, list_url=_list_url, plural=plural, gist=gist
        )

    def get(self, address: str) -> Page:
        try:
            return self._route(address)
        except (CockpitError, ValueError) as error:
            return self._refusal(HTTPStatus.BAD_REQUEST, str(error))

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
            return self._note(nfc(unquote(parts.path.removeprefix("/note/"))))
        if parts.path == "/portal.css":
            return Page(
                self._templates.get_template("portal.css").render(), content_type="text/css"
            )
        return self._refusal(HTTPStatus.NOT_FOUND, "There is no such page.")

    def _list(self, query: str, tag: str, page: int) -> Page:
        everything = self._library.notes()
        notes = search(filtered(everything, "tag", tag) if tag else everything, query)
        return self._page(
            "list.html",
            notes=notes[(page - 1) * PAGE_SIZE : page * PAGE_SIZE],
            found=len(notes),
            is_empty=not everything,
            query=query,
            tag=tag,
            page=page,
            has_more=len(notes) > page * PAGE_SIZE,
        )

    def _note(self, key: str) -> Page:
        notes = self._library.notes()
        note = next((note for note in notes if note.key == key), None)
        if note is None:
            return self._refusal(HTTPStatus.NOT_FOUND, f"There is no note {key}.")
        links = Links(notes)
        body = render_markdown(inert(note.body), partial(links.resolve, note))
        return self._page("note.html", note=note, body=body, linking=links.linking_to(note))

    def _refusal(self, status: HTTPStatus, message: str) -> Page:
        return Page(self._page("refusal.html", status=status, message=message).text, status)

    def _page(self, template: str, **values: object) -> Page:
        return Page(self._templates.get_template(template).render({"query": ""} | values))


def _list_url(**fields: object) -> str:
    return "/?" + urlencode({name: value for name, value in fields.items() if value})
