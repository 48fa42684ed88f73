"""The HTTP server: on loopback only, and read-only."""

from __future__ import annotations

import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import Any

from cockpit.errors import CockpitError
from cockpit.portal.pages import Page, Pages
from cockpit.workspace import Workspace

_ADDRESS = "127.0.0.1"
_OWN_NAMES = (_ADDRESS, "localhost", "[::1]")
_ADDRESS_BYTES = 2**21  # the most that Chromium sends
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; form-action 'self'; "
    "img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class Portal(ThreadingHTTPServer):
    allow_reuse_address = sys.platform != "win32"  # there it would let two servers share a port

    def __init__(self, workspace: Workspace, port: int) -> None:
        """Port 0 takes any that is free."""
        self.pages = Pages(workspace)
        try:
            super().__init__((_ADDRESS, port), _Request)
        except OSError as error:
            reason = f"port {port} cannot be used: {error.strerror}; choose another with --port"
            raise CockpitError(reason) from None

    @property
    def url(self) -> str:
        return f"http://{_ADDRESS}:{self.server_address[1]}/"

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own would wait for a DNS lookup

    def handle_error(self, request: Any, client_address: Any) -> None:
        error = sys.exception()
        if not isinstance(error, ConnectionError):
            print(f"A page could not be served: {error!r}", file=sys.stderr)


class _Request(BaseHTTPRequestHandler):
    server: Portal
    raw_requestline: bytes
    timeout = 30

    def do_GET(self) -> None:
        if self._is_for_us():
            self._send(self.server.pages.get(self.path))
        else:
            self._send(Page("Open this as localhost.\n", HTTPStatus.FORBIDDEN, "text/plain"))

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        """Reads on where http.server stops at 64 KB, for a pasted log makes a long address."""
        if code != HTTPStatus.REQUEST_URI_TOO_LONG:
            return super().send_error(code, message, explain)
        self.raw_requestline += self.rfile.readline(_ADDRESS_BYTES)
        if not self.raw_requestline.endswith(b"\n"):
            why = "That is too long to search for. Paste only the error's last lines."
            self._send(self.server.pages.refusal(HTTPStatus.REQUEST_URI_TOO_LONG, why))
        elif self.parse_request():
            getattr(self, f"do_{self.command}", self._refuse)()
        return None

    def _refuse(self) -> None:
        self._send(Page("This is read-only.\n", HTTPStatus.METHOD_NOT_ALLOWED, "text/plain"))

    do_HEAD = do_GET  # noqa: N815
    do_POST = do_PUT = do_PATCH = do_DELETE = _refuse  # noqa: N815

    def _is_for_us(self) -> bool:
        """Whether it names this host. A web page that points its own name at 127.0.0.1 does not.

        Any port will do, for an SSH tunnel changes it.
        """
        hosts = self.headers.get_all("Host", [])
        if len(hosts) != 1:
            return False
        name, _, port = hosts[0].lower().rpartition(":")
        return (name if port.isdecimal() else hosts[0].lower()) in _OWN_NAMES

    def _send(self, page: Page) -> None:
        body = page.text.encode(errors="replace")
        self.send_response(page.status)
        about = {"Content-Type": f"{page.content_type}; charset=utf-8", "Content-Length": len(body)}
        for name, value in {**_HEADERS, **about, "Allow": "GET, HEAD"}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Logs nothing, for addresses hold what the person searched for."""
