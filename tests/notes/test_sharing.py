import functools
import http.server
import json
import os
import shutil
import subprocess
import sys
import threading

import pytest

from support.notes import FAKE_KEY, LOCK_ERROR, write_note

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def git(folder, *arguments):
    command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def remote(tmp_path):
    git(tmp_path, "init", "-q", "--bare", "remote.git")
    return tmp_path / "remote.git"


@pytest.fixture
def laptop(tmp_path, monkeypatch, cockpit):
    """The same person's second machine."""

    def run(*arguments, **options):
        with monkeypatch.context() as patch:
            patch.setenv("COCKPIT_HOME", str(tmp_path / "laptop"))
            return cockpit(*arguments, **options)

    run.entries = tmp_path / "laptop/notes/entries"
    return run


def history(remote):
    return git(remote, "log", "--all", "-p")


def test_sync_warns_at_set_up_and_joins_two_vaults(cockpit, laptop, entries, remote, given):
    write_note(entries, "here", symptom="x")
    write_note(laptop.entries)
    assert "private notes go to" in cockpit("notes", "sync", remote).stderr
    assert "Sent 1 file, received 1" in laptop("notes", "sync", remote).stdout
    assert cockpit("notes", "sync").output == "Sent 0 files, received 1.\n"
    assert given(LOCK_ERROR) == ["lease"]
    assert cockpit("notes", "sync").output == "Up to date.\n"


def test_sync_loses_neither_side_of_a_conflict(cockpit, laptop, entries, remote, library):
    for name in ("both", "gone"):
        write_note(entries, name, visibility="public")
    cockpit("notes", "sync", remote)
    laptop("notes", "sync", remote)
    write_note(laptop.entries, "both", cause="theirs")
    write_note(laptop.entries, "gone", cause="edited")
    laptop("notes", "sync")
    write_note(entries, "both", cause="ours", visibility="public")
    (entries / "gone.md").unlink()
    assert "changed on both sides" in cockpit("notes", "sync").stdout
    assert sorted(note.cause for note in library.notes()) == ["edited", "ours", "theirs"]
    assert {note.visibility for note in library.notes()} == {"private"}
    assert library.problems() == []
    laptop("notes", "sync")
    assert sorted(os.listdir(laptop.entries)) == sorted(os.listdir(entries))


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["sync"], "no remote"),
        (["sync", "/no/such/place"], "does not appear to be a git repository"),
        (["publish"], "name the public repository"),
        (["community", "add", "--", "--upload-pack=x"], "not the address"),
        (["community", "add", "/no/such/place"], "git"),
        (["community", "add", "/a", "--name", "../b"], "cannot name"),
        (["community", "remove", "../notes"], "no subscription"),
    ],
)
def test_bad_addresses_are_refused_and_leave_nothing(cockpit, arguments, reason):
    assert reason in cockpit("notes", *arguments, exit_code=1).stderr
    assert cockpit("notes", "community", "list", "--json").stdout == "[]\n"


def test_publish_shows_the_change_and_pushes_only_public_notes(cockpit, entries, remote):
    write_note(entries / "acme", visibility="public", source_project="~/acme")
    write_note(entries, "hidden", title="Confidential")
    shown = cockpit("notes", "publish", remote, exit_code=1)
    assert f"+{LOCK_ERROR}" in shown.stdout
    assert history(remote) == ""
    cockpit("notes", "publish", remote, "--yes")
    assert git(remote, "ls-tree", "-r", "--name-only", "main") == "entries/lease.md\n"
    assert "Confidential" not in history(remote)
    assert "acme" not in history(remote)
    assert cockpit("notes", "publish").stdout == "Up to date.\n"


def test_a_note_made_private_leaves_the_history_and_subscribers(cockpit, laptop, entries, remote):
    write_note(entries, visibility="public", title="Regretted")
    write_note(entries, "stays", visibility="public")
    cockpit("notes", "publish", remote, "--yes")
    laptop("notes", "community", "add", remote)
    cockpit("notes", "edit", "lease", "--visibility", "private")
    assert "history is replaced" in cockpit("notes", "publish", "--yes").stderr
    assert "Regretted" not in history(remote)
    assert laptop("notes", "pull").stdout == "community/remote: updated\n"
    assert [note["id"] for note in json.loads(laptop("notes", "list", "--json").stdout)] == [
        "stays"
    ]


def test_publish_refuses_on_a_secret(cockpit, entries, remote):
    path = write_note(entries, visibility="public", cause=FAKE_KEY)
    refusal = cockpit("notes", "publish", remote, "--yes", exit_code=1).output
    assert f"{path}:13" in refusal
    assert FAKE_KEY not in refusal
    assert history(remote) == ""


def test_the_private_remote_is_never_published_to(cockpit, laptop, entries, remote):
    write_note(entries)
    cockpit("notes", "sync", remote)
    assert "private" in cockpit("notes", "publish", f"file://{remote}", "-y", exit_code=1).stderr
    assert "new, empty" in laptop("notes", "publish", remote, "-y", exit_code=1).stderr


def test_the_public_remote_is_never_synced_to(cockpit, laptop, entries, remote):
    write_note(entries, visibility="public")
    write_note(laptop.entries, title="Confidential")
    cockpit("notes", "publish", remote, "--yes")
    for machine in (cockpit, laptop):
        assert "of their own" in machine("notes", "sync", remote, exit_code=1).stderr
    assert "Confidential" not in history(remote)


def test_a_subscription_from_add_to_remove(cockpit, tmp_path, configure):
    workspace = configure("# mine\n[notes]\nat_once = 2  # few\n")
    pack = tmp_path / "pack"
    write_note(pack / "entries")
    git(pack, "init", "-q")
    git(pack, "add", ".")
    git(pack, "commit", "-qm", "Add a note")

    def matched():
        return json.loads(cockpit("notes", "match", "--json", "--error", stdin=LOCK_ERROR).stdout)

    assert "1 note" in cockpit("notes", "community", "add", pack).stdout
    assert "already" in cockpit("notes", "community", "add", pack, exit_code=1).stderr
    assert "from community/pack" in cockpit("notes", "search", "advisory").stdout
    assert "read-only" in cockpit("notes", "edit", "lease", "--cause", "x", exit_code=1).stderr
    assert matched() == []
    cockpit("notes", "community", "allow", "pack")
    assert [note["source"] for note in matched()] == ["community/pack"]
    (listed,) = json.loads(cockpit("notes", "community", "list", "--json").stdout)
    assert (listed["url"], listed["notes"], listed["allowed"]) == (str(pack), 1, True)
    pack.rename(tmp_path / "gone")
    assert "could not update" in cockpit("notes", "pull", exit_code=1).stderr
    cockpit("notes", "community", "remove", "pack")
    assert matched() == []
    assert workspace.paths.config.read_text() == "# mine\n[notes]\nat_once = 2  # few\nallow = []\n"


def test_a_refused_sync_address_does_not_replace_the_working_one(cockpit, laptop, remote, tmp_path):
    git(tmp_path, "init", "-q", "--bare", "private.git")
    write_note(laptop.entries, visibility="public")
    laptop("notes", "publish", remote, "--yes")
    cockpit("notes", "sync", tmp_path / "private.git")
    assert "public notes are published" in cockpit("notes", "sync", remote, exit_code=1).stderr
    assert cockpit("notes", "sync").output == "Up to date.\n"


def test_publish_warns_of_a_link_that_names_a_private_note(cockpit, entries, remote):
    write_note(entries, visibility="public", cause="As in [[clients/acme-outage|this]], [[open]].")
    write_note(entries / "clients", "acme-outage")
    write_note(entries, "open", visibility="public")
    warnings = cockpit("notes", "publish", remote, "--yes").stderr
    assert warnings == "lease links to the private note acme-outage, whose name will be public.\n"


@pytest.fixture
def served(remote):
    """The remote over HTTP, where it asks for a password until `is_open` is set."""

    class Files(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            if server.is_open or self.headers["Authorization"]:
                return super().do_GET()
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="notes"')
            return self.end_headers()

    git(remote, "update-server-info")
    handler = functools.partial(Files, directory=remote.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.is_open = False
        server.url = f"http://me:word@127.0.0.1:{server.server_port}/remote.git"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        git(remote, "config", "--global", f"url.{remote}.pushInsteadOf", server.url)
        yield server
        server.shutdown()


def test_sync_refuses_a_remote_that_anyone_can_read(cockpit, entries, remote, served):
    cockpit("notes", "sync", served.url)
    served.is_open = True
    write_note(entries)
    for arguments in ([served.url, "--yes"], []):
        assert "--allow-public" in cockpit("notes", "sync", *arguments, exit_code=1).stderr
    assert history(remote) == ""
    cockpit("notes", "sync", "--allow-public")
    assert LOCK_ERROR in history(remote)
    assert cockpit("notes", "sync").exit_code == 0


def test_sync_leaves_out_litter_even_if_it_was_tracked(cockpit, entries, remote):
    write_note(entries)
    for name in (".DS_Store", "Thumbs.db", "._lease.md", ".lease.md.swp", "lease.md~"):
        (entries / name).write_text("x")
    git(entries.parent, "init", "-q", "-b", "main")
    git(entries, "add", "-f", ".DS_Store")
    git(entries, "commit", "-qm", "old")
    cockpit("notes", "sync", remote)
    assert git(remote, "ls-tree", "-r", "--name-only", "main") == "entries/lease.md\n"
    assert (entries / ".DS_Store").exists()


@pytest.mark.skipif(os.name != "posix", reason="forks")
@pytest.mark.parametrize("step", ["--unmerged", "Merge notes, keeping both sides", "--ff-only"])
def test_sync_recovers_from_a_kill(cockpit, laptop, entries, remote, library, step):
    write_note(laptop.entries, cause="theirs")
    laptop("notes", "sync", remote)
    write_note(entries, cause="ours")
    dying = (
        "import os, sys; from cockpit.cli import main\n"
        "from cockpit.notes.sharing.git import Repository as R; start = R._start\n"
        f"R._start = lambda git, words: os._exit(9) if {step!r} in words else start(git, words)\n"
        "main()"
    )
    assert subprocess.run([sys.executable, "-c", dying, "notes", "sync", remote]).returncode == 9
    assert [note.cause for note in library.notes()] == ["ours"]
    (entries.parent / ".git/index.lock").touch()
    write_note(entries, cause="ours, edited since")
    cockpit("notes", "sync")
    assert sorted(note.cause for note in library.notes()) == ["ours, edited since", "theirs"]
