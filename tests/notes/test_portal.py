import html
import http.client
import re
import shutil
import threading
from urllib.parse import quote

import pytest

from cockpit.portal.server import Portal
from support.notes import FAKE_KEY, LOCK_ERROR, write_note

BROWSER = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
HOSTILE = (
    "<script>document.title = 'ran' + 'script'</script>\n\n<img src=x onerror=alert(1)>\n\n"
    "[click](javascript:alert(1)) ![pixel](http://localhost/pixel.png)"
)

COMMANDS = [
    "touch pkg/__main__.py; rm **/*.pyc *.o  a*b*c",
    r"sed 's/\./\\/g' C:\tmp\_x\* &amp; <in >out",
    'if [[ -z "$HOME" ]]; then handlers[0](lease); fi',
    "all:\n\tcc -o `date +%s` ~~x~~\n# a comment\n> log\n    indented\n\n1. a\n---",
    "See [[lease]], **this** and [docs](https://example.com/a_b_c).",
]


@pytest.fixture
def portal(workspace, entries):
    write_note(entries, tags=["db"], cause="See [[한글]], [[nowhere]] and `[[code]]`.")
    write_note(entries, "한글", title="<b>정산</b>", symptom=HOSTILE, cause=FAKE_KEY)
    with Portal(workspace, 0) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def fetch(portal, path, method="GET", **headers):
    connection = http.client.HTTPConnection(*portal.server_address)
    connection.request(method, path, headers=headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode()


KOREAN = "/note/%ED%95%9C%EA%B8%80"


@pytest.mark.parametrize(
    ("path", "listed"),
    [("/", 2), ("/?q=advisory", 1), ("/?tag=DB", 1), ("/?q=zzzz", 0), ("/?page=2", 0)],
)
def test_it_lists_searches_and_filters(portal, path, listed):
    assert fetch(portal, path)[1].count('class="title"') == listed


def test_tags_and_links_lead_to_notes(portal):
    assert '<a href="/?tag=db">#db</a> 1' in fetch(portal, "/tags")[1]
    page = fetch(portal, "/note/lease")[1]
    assert f'<a href="{KOREAN}">&lt;b&gt;정산&lt;/b&gt;</a>' in page
    assert ">[[nowhere]]</span>" in page
    assert "<code>[[code]]</code>" in page
    assert 'href="/note/lease"' in fetch(portal, KOREAN)[1]


def test_a_link_by_folder_and_file_name_leads_both_ways(portal, entries):
    write_note(entries, "origin", cause="See [[misc/LEASE.md#Cause|this]].")
    assert '<a href="/note/lease#cause">this</a>' in fetch(portal, "/note/origin")[1]
    assert 'href="/note/origin"' in fetch(portal, "/note/lease")[1]


@pytest.mark.parametrize("path", ["/", KOREAN, "/?q=%22%3E%3Cscript%3E", "/note/%3Cscript%3E"])
def test_html_stays_text(portal, path):
    page = fetch(portal, path)[1]
    assert "&lt;script&gt;" in page
    assert not re.search(f'<script|<img|<b>|href="javascript|{FAKE_KEY}', page)


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("evil.example", 403), ("localhost.evil.example:80", 403), ("", 403)],
)
def test_a_foreign_host_header_is_refused(portal, host, status):
    assert fetch(portal, "/", Host=host)[0] == status


def test_it_is_read_only_on_loopback_and_serves_no_files(portal):
    assert portal.server_address[0] == "127.0.0.1"
    assert fetch(portal, "/note/lease", "DELETE")[0] == 405
    assert fetch(portal, "/note/../../config.toml")[0] == 404


def test_a_taken_port_is_explained(portal, cockpit):
    assert "--port" in cockpit("serve", "--port", portal.server_address[1], exit_code=1).stderr


def test_links_by_path_and_to_headings_lead_there(portal, entries):
    write_note(entries / "db", "from", cause="[x](../lease.md#Cause) [[#Symptom]] [y](gone.md)")
    page = fetch(portal, "/note/from")[1]
    assert '<a href="/note/lease#cause">x</a> <a href="/note/from#symptom">Symptom</a>' in page
    assert '<h2 id="symptom">' in page
    assert 'vault">[y](gone.md)</span>' in page


def test_only_a_picture_in_the_vault_is_shown(portal, entries):
    for folder in (entries, entries.parent.parent):
        (folder / "shot.png").write_bytes(b"PNG")
    write_note(
        entries, "p", cause="![[shot.png]] ![a](../../shot.png) ![b](http://localhost/b.png)"
    )
    page = fetch(portal, "/note/p")[1]
    assert page.count("<img") == page.count('<img src="data:image/png;base64,UE5H"') == 1
    assert '>Image: a</span> <a href="http://localhost/b.png">Image: b</a>' in page


def test_notes_with_one_id_have_a_page_each(portal, entries):
    write_note(entries / "copy", title="The twin")
    urls = re.findall(r'class="title" href="(/note/lease[^"]*)"', fetch(portal, "/")[1])
    pages = [fetch(portal, url)[1] for url in urls]
    titles = {re.search("<h1>(.*)</h1>", page)[1] for page in pages}
    assert titles == {"The twin", "Migrations fight over a lease"}
    assert all("has the same id" in page for page in pages)


def test_a_broken_note_is_named_and_an_empty_section_is_not(portal, entries):
    (entries / "torn.md").write_text("no front matter")
    write_note(entries, "bare", cause="")
    assert "1 file to mend" in fetch(portal, "/")[1]
    assert all("no front matter" in fetch(portal, path)[1] for path in ("/skipped", "/note/torn"))
    assert "Cause" not in fetch(portal, "/note/bare")[1]


def test_a_long_log_is_searched(portal):
    status, page = fetch(portal, "/?q=" + quote("compiling module\n" * 6000 + LOCK_ERROR))
    assert (status, page.count('href="/note/lease"')) == (200, 1)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_resolution_is_shown_as_it_was_saved(portal, cockpit, command):
    cockpit("notes", "add", "Exact", "--symptom", "x", f"--resolution={command}")
    shown = fetch(portal, "/note/exact")[1].rpartition("<section>")[2].partition("</section>")[0]
    assert html.unescape(re.sub("<[^>]+>", "", shown)) == command
    assert command in cockpit("notes", "show", "exact").stdout


@pytest.mark.skipif(BROWSER is None, reason="needs Chromium or Chrome")
def test_a_browser_pastes_an_error_and_copies_its_resolution(portal, entries):
    playwright = pytest.importorskip("playwright.sync_api")
    resolution = "\n".join(COMMANDS)
    table = "| setting | why |\n|-|-|\n| 1048576 | " + "a long explanation " * 30 + "|"
    error = "pull access denied for shop/ledger-api, manifest unknown"
    write_note(entries, "pull", title="Pull", symptom=error, cause=table, resolution=resolution)
    quiet = [
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=BROWSER, args=quiet)
        page = browser.new_page(permissions=["clipboard-read", "clipboard-write"])
        page.goto(portal.url)
        pasted = f"Using default tag:latest\nError response from daemon: {error}\nmake: *** Error 1"
        page.evaluate("text => navigator.clipboard.writeText(text)", pasted)
        page.press("[name=q]", "ControlOrMeta+V")
        with page.expect_navigation():
            page.press("[name=q]", "Enter")
        assert page.locator(".title").all_inner_texts() == ["Pull"]
        page.click(".title")
        page.locator("#resolution + section").select_text()
        page.keyboard.press("ControlOrMeta+C")
        copied = page.evaluate("navigator.clipboard.readText()")
        assert copied.replace("\r\n", "\n").rstrip("\n") == resolution
        lines = "e => (r = new Range(), r.selectNodeContents(e), r.getClientRects().length)"
        assert page.locator("td").first.evaluate(lines) == 1
        page.goto(portal.url + KOREAN[1:])
        assert "<script>document.title" in page.inner_text("article")
        assert "ranscript" not in page.title()
