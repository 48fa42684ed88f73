"""Two machines. Most tests put a stand-in for ssh between them, and one a real sshd."""

import getpass
import json
import shlex
import shutil
import socket
import subprocess
import sys

import pytest

from cockpit.parsers import parser_for
from support.history import exactly, files_holding
from support.transcripts import APRIL, Claude, Codex

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")

# Runs the command on "the other machine", after a chatty login. Notes the traffic, and can cut it.
SSH = """#!/bin/sh
shift
export HOME="{home}" COCKPIT_HOME="{home}/own" PATH=/usr/bin:/bin
printf 'Welcome'
sh -c "$1" | tee "$HOME/traffic" | {{ [ -z "$CUT" ] && cat || dd bs=1 count="$CUT" 2>/dev/null; }}
"""


class Laptop:
    def __init__(self, folder):
        self.home = folder
        (folder / "own").mkdir(parents=True)
        self.configure("")
        self.program = folder / ".local/bin/cockpit"
        script(self.program, f'#!/bin/sh\nexec "{sys.executable}" -m cockpit "$@"\n')
        self.ssh = script(folder / "ssh", SSH.format(home=folder))
        self.options = ("--ssh", self.ssh, "--program", self.program)

    def configure(self, toml):
        (self.home / "own/config.toml").write_text(f'history.host = "laptop"\n{toml}')

    def run(self, *arguments, stdin=None):
        own = {"HOME": str(self.home), "COCKPIT_HOME": str(self.home / "own")}
        command = [self.program, *arguments]
        return subprocess.run(command, env=own, input=stdin, capture_output=True, check=True).stdout

    def hosts(self):
        return {one["id"]: one["host"] for one in json.loads(self.run("sessions", "--json"))}


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o700)
    return path


@pytest.fixture
def laptop(tmp_path, configure):
    configure('history.host = "desk"')
    return Laptop(tmp_path / "laptop")


@pytest.fixture
def sync(cockpit, laptop):
    def run(*more):
        return json.loads(cockpit("sync", "me@laptop", "--json", *laptop.options, *more).stdout)

    return run


@pytest.fixture
def hosts(cockpit):
    return lambda: {x["id"]: x["host"] for x in json.loads(cockpit("sessions", "--json").stdout)}


def test_both_sides_gain_what_is_new_and_nothing_more_is_sent(home, workspace, laptop, sync, hosts):
    here, there = Codex(home).prompt("the walrus"), Claude(laptop.home).prompt("the narwhal")
    assert sync() == {
        "host": "laptop",
        "received": {"added": 1},
        "sent": {"added": 1, "already here": 1},
    }
    assert hosts() == laptop.hosts() == {here.id: "desk", there.id: "laptop"}
    there.subagent().prompt("the manatee")
    here.reply("not for the laptop yet")
    assert sync("--pull")["received"] == {"updated": 1, "already here": 1}
    assert exactly(workspace, "manatee") == [there.id]
    assert sync("--push")["sent"] == {"updated": 1, "already here": 1}
    sync()
    assert b"\x28\xb5\x2f\xfd" not in (laptop.home / "traffic").read_bytes()  # no zstd


def test_what_either_side_excludes_or_forgot_is_not_sent(
    home, workspace, configure, cockpit, laptop, sync
):
    configure('history.exclude = ["acme"]')
    laptop.configure('history.exclude = ["diary"]')
    Claude(laptop.home, cwd="/jobs/acme").prompt("zanzibar").subagent().prompt("zanzibar")
    Claude(laptop.home, cwd="/diary").prompt("zanzibar")
    Claude(home, cwd="/diary").prompt("the walrus")
    regretted = Claude(laptop.home).prompt("zanzibar")
    assert sync()["sent"] == {"excluded": 1, "already here": 1}
    assert "another machine's archive: laptop" in cockpit("forget", regretted.id).stdout
    regretted.reply("more zanzibar")
    assert sync()["received"] == {"excluded": 1, "forgotten": 1}
    assert files_holding(workspace, "zanzibar") == []
    assert b"\x28\xb5\x2f\xfd" not in (laptop.home / "traffic").read_bytes()


def test_a_cut_connection_keeps_what_arrived(cockpit, laptop, sync, hosts, monkeypatch):
    talks = [Claude(laptop.home).prompt(f"walrus {n}") for n in range(60)]
    sync("--pull")
    size = (laptop.home / "traffic").stat().st_size
    for file in laptop.home.parent.glob("own/archive.db*"):
        file.unlink()
    monkeypatch.setenv("CUT", str(size - 100))
    script(laptop.ssh, laptop.ssh.read_text().replace("2>/dev/null; }", "2>/dev/null; kill $$; }"))
    said = cockpit("sync", "laptop", "--pull", *laptop.options, exit_code=1).stderr
    assert ("sync again" in said, len(hosts())) == (True, 50)
    monkeypatch.delenv("CUT")
    script(laptop.ssh, SSH.format(home=laptop.home))
    assert sync("--pull")["received"] == {"added": 10, "already here": 50}
    assert set(hosts()) == {talk.id for talk in talks}


@pytest.mark.parametrize(
    ("ssh", "cause"),
    [
        ("echo 'Permission denied (publickey).' >&2; exit 255", "Permission denied"),
        ("exit 127", "name it with --program"),
        ("echo \"Error: No such command 'sync'.\" >&2; exit 2", "upgrade cockpit there"),
        ("echo '{\"cockpit_sync\":9}'", "newer cockpit"),
        ('echo \'{"cockpit_sync":1,"host":"x"}\'; read asked; echo 7', "makes no sense"),
    ],
)
def test_a_failure_is_one_line_with_its_cause(cockpit, tmp_path, ssh, cause):
    stand_in = script(tmp_path / "ssh", f"#!/bin/sh\n{ssh}\n")
    said = cockpit("sync", "laptop", "--ssh", stand_in, exit_code=1).stderr
    assert (cause in said, said.count("\n")) == (True, 1)


def test_a_session_from_elsewhere_is_resumed_there(cockpit, laptop, sync):
    talk = Claude(laptop.home).prompt("the walrus")
    sync("--pull")
    said = cockpit("resume", talk.id, "--print")
    there = [str(laptop.ssh), "-t", "me@laptop", f"{laptop.program} resume {talk.id}"]
    assert (shlex.split(said.stdout)[3:], said.stderr) == (there, "This session ran on laptop.\n")
    assert "-t me@laptop" in cockpit("resume", talk.id, exit_code=1).stderr
    assert "ran on" not in cockpit("resume", talk.id, "--local", exit_code=1).stderr


def test_lists_name_the_other_machine_only(home, cockpit, laptop, sync):
    Claude(laptop.home, cwd="/work/shop").prompt("the walrus")
    Claude(home, cwd="/work/blog").prompt("the walrus")
    sync("--pull")
    for listed in (cockpit("search", "walrus").stdout, cockpit("sessions").stdout):
        assert {"shop@laptop", "blog"} <= set(listed.split())
    for flag, value in (("--project", "shop@laptop"), ("--host", "laptop")):
        (only,) = json.loads(cockpit("sessions", "--json", flag, value).stdout)
        assert only["project"] == "/work/shop"
    assert cockpit("search", "walrus host:mac").stderr == "No session fits the filters.\n"
    assert cockpit("search", "narwhal host:laptop").stderr == "No match.\n"


def test_exports_stream_and_can_be_partial(home, cockpit, laptop):
    Claude(home).prompt("too old")
    recent = Claude(home).prompt("begun long ago")
    recent.subagent().prompt("the walrus")
    recent.wait(60 * 86400).reply("and still going")
    laptop.run("import", "-", stdin=cockpit("export", "-", "--since", "2026-06").stdout_bytes)
    assert laptop.hosts() == {recent.id: "desk"}
    assert recent.id.encode() in laptop.run("search", "--json", "walrus")


@pytest.mark.parametrize("host", ["laptop", "desk"])
@pytest.mark.parametrize("is_imported_first", [True, False])
def test_ids_that_repeat_do_not_collide(
    home, workspace, cockpit, laptop, monkeypatch, host, is_imported_first
):
    monkeypatch.setattr(type(parser_for("claude")), "ids_repeat", True)
    (laptop.home / "own/config.toml").write_text(f'history.host = "{host}"')
    there = Claude(laptop.home, "20260414_1", start=APRIL + 50).prompt("the narwhal")
    there.subagent().prompt("the manatee")
    theirs = laptop.run("export", "-")
    if is_imported_first:
        cockpit("import", "-", stdin=theirs)
    Claude(home, "20260414_1").prompt("the walrus")
    for export in (theirs, cockpit("export", "-").stdout_bytes):
        cockpit("import", "-", stdin=export)
    found = [exactly(workspace, word) for word in ("walrus", "narwhal", "manatee")]
    assert found == [["20260414_1"], [f"20260414_1@{host}"], [f"20260414_1@{host}"]]
    cockpit("forget", f"20260414_1@{host}")
    assert "1 forgotten" in cockpit("import", "-", stdin=theirs).stdout
    assert files_holding(workspace, "manatee") == []
    assert exactly(workspace, "walrus") == ["20260414_1"]


@pytest.fixture
def real_ssh(tmp_path, laptop):
    """The ssh command for an sshd of our own, on loopback and with keys of its own."""
    if not (sshd := shutil.which("sshd") or shutil.which("sshd", path="/usr/sbin")):
        pytest.skip("needs OpenSSH's server")
    for name in ("host", "user"):
        subprocess.run(
            ["ssh-keygen", "-qN", "", "-t", "ed25519", "-f", tmp_path / name], check=True
        )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "sshd").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {tmp_path}/host\nPidFile none\nStrictModes no\n"
        f"AuthorizedKeysFile {tmp_path}/user.pub\nPasswordAuthentication no\nPermitUserRC no\n"
        f"SetEnv HOME={laptop.home} COCKPIT_HOME={laptop.home}/own PATH=/usr/bin:/bin\n"
    )
    (tmp_path / "known").write_text(f"[127.0.0.1]:{port} {(tmp_path / 'host.pub').read_text()}")
    (tmp_path / "ssh").write_text(
        f"HostName 127.0.0.1\nPort {port}\nUser {getpass.getuser()}\nBatchMode yes\n"
        f"IdentityFile {tmp_path}/user\nIdentitiesOnly yes\nUserKnownHostsFile {tmp_path}/known\n"
        "GlobalKnownHostsFile none\n"
    )
    with subprocess.Popen([sshd, "-Def", tmp_path / "sshd"], stderr=subprocess.PIPE) as server:
        if b"listening" not in (said := server.stderr.readline()):
            server.kill()
            pytest.skip(f"sshd does not start: {said}")
        yield f"ssh -F {tmp_path}/ssh"
        server.kill()


def test_over_a_real_sshd(home, cockpit, laptop, hosts, real_ssh):
    here, there = Codex(home).prompt("the walrus"), Claude(laptop.home).prompt("the narwhal")
    said = cockpit("sync", "laptop", "--ssh", real_ssh).stdout
    assert said == "From laptop: 1 added.\nTo laptop: 1 already here, 1 added.\n"
    assert hosts() == laptop.hosts() == {here.id: "desk", there.id: "laptop"}
    assert "~/.local/bin/cockpit resume" in cockpit("resume", there.id, "--print").stdout
