import http.client
import re
import shutil
import subprocess
import threading

import pytest

from cockpit.portal.server import Portal
from support.notes import FAKE_KEY, write_note

BROWSER = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
HOSTILE = (
    "<script>document.title = 'ran' + 'script'</script>\n\n<img src=x onerror=alert(1)>\n\n"
    "[click](javascript:alert(1)) ![pixel](http://localhost/pixel.png)"
)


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
    assert ">nowhere</span>" in page
    assert "<code>[[code]]</code>" in page
    assert 'href="/note/lease"' in fetch(portal, KOREAN)[1]


def test_a_link_by_folder_and_file_name_leads_both_ways(portal, entries):
    write_note(entries, "origin", cause="See [[misc/LEASE.md#Cause|this]].")
    assert '<a href="/note/lease">this</a>' in fetch(portal, "/note/origin")[1]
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


@pytest.mark.skipif(BROWSER is None, reason="needs Chromium or Chrome")
def test_a_browser_shows_a_note_and_runs_none_of_it(portal, tmp_path):
    command = [
        BROWSER,
        *("--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"),
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        f"--user-data-dir={tmp_path / 'profile'}",
        *("--dump-dom", portal.url + KOREAN[1:]),
    ]
    page = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120).stdout
    assert "<h2>Symptom</h2>" in page
    assert "&lt;script&gt;document.title" in page
    assert "ranscript" not in page
