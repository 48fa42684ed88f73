"""Running git on one repository."""

from __future__ import annotations

import os
import re
import shutil
import stat
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from cockpit.errors import CockpitError
from cockpit.files import make_private_folder
from cockpit.locks import FileLock
from cockpit.text.secrets import redact

# Set inside a git hook, these would aim our commands at another repository.
_MISLEADING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_NAMESPACE")
_OPTIONS = ("-c", "core.quotePath=false", "-c", "color.ui=false", "-c", "protocol.ext.allow=never")
_STAND_IN = {"user.name": "cockpit", "user.email": "cockpit@localhost"}
_ADDRESS = (
    r"(?:(?P<scheme>[\w+]+)://)?(?:[^/]*@)?(?P<host>[\w.-]{2,}|\[[\w:]+\])"
    r"(?(scheme)(?P<port>:\d+)?/|:)(?P<path>.*)"
)
_REFS = rb"[\da-f]{4}# service=git-upload-pack|[\da-f]{40}|$"
_PROBE_SECONDS = 4


class Repository:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @property
    def exists(self) -> bool:
        return (self.folder / ".git").exists()

    def create(self) -> None:
        make_private_folder(self.folder)
        if not self.exists:
            self.run("init", "-q")
            self.run("symbolic-ref", "HEAD", "refs/heads/main")

    def run(self, *arguments: str) -> str:
        return os.fsdecode(self.output(*arguments)).rstrip("\n")

    def ask(self, *arguments: str) -> str:
        """As `run`, but empty if the command fails."""
        done = self._start(arguments)
        return "" if done.returncode else os.fsdecode(done.stdout).strip()

    def output(self, *arguments: str) -> bytes:
        done = self._start(arguments)
        if done.returncode:
            said = (done.stderr or done.stdout).decode(errors="replace").strip().splitlines()
            telling = [line for line in said if line.startswith(("fatal:", "error:", " ! "))]
            raise CockpitError(redact(f"git: {(telling or said or ['failed'])[0].strip()}"))
        return done.stdout

    def as_author(self, *arguments: str) -> str:
        """Run a command that commits, also for a person who never told git their name."""
        missing = [key for key in _STAND_IN if not self.ask("config", key)]
        return self.run(
            *(x for key in missing for x in ("-c", f"{key}={_STAND_IN[key]}")), *arguments
        )

    def commit_id(self, name: str) -> str:
        """Empty if there is no such commit."""
        return self.ask("rev-parse", "-q", "--verify", f"{name}^{{commit}}")

    @property
    def remote(self) -> str:
        return self.ask("config", "remote.origin.url") if self.exists else ""

    def set_remote(self, url: str) -> None:
        self.run("remote", "set-url" if self.remote else "add", "origin", url)

    def remote_branch(self, preferred: str = "", url: str = "origin") -> str:
        """`preferred` if the remote has it, else the remote's main branch. Empty if it has none."""
        listing = self.run("ls-remote", "--symref", url)
        branches = re.findall(r"\trefs/heads/(.+)", listing)
        default = re.findall(r"ref: refs/heads/(.+)\tHEAD", listing)
        choices = (preferred, *default, "main", "master", *branches)
        return next((branch for branch in choices if branch in branches), "")

    def fetch(self, branch: str, *options: str, url: str = "origin") -> str:
        """Returns the commit at its tip."""
        self.run("fetch", "-q", "--no-recurse-submodules", *options, url, f"refs/heads/{branch}")
        return self.commit_id("FETCH_HEAD")

    def own_path(self, name: str) -> Path:
        """A path in git's own folder."""
        return self.folder / self.run("rev-parse", "--git-path", name)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other cockpits out, and removes the locks of a git that was killed with one."""
        with ExitStack() as stack:
            path = self.own_path("cockpit.lock")
            try:
                stack.enter_context(FileLock(path))
            except TimeoutError:
                raise CockpitError(f"another cockpit is at work on {self.folder}") from None
            if (busy := path.with_suffix(".busy")).exists():
                for lock in {*path.parent.glob("*.lock"), *path.parent.glob("refs/**/*.lock")}:
                    if lock != path:
                        lock.unlink(missing_ok=True)
            busy.touch()
            stack.callback(busy.unlink, missing_ok=True)
            yield

    def _start(self, arguments: tuple[str, ...]) -> subprocess.CompletedProcess[bytes]:
        if shutil.which("git") is None:
            raise CockpitError("sharing notes needs git, which is not on the PATH")
        environment = {name: value for name, value in os.environ.items() if name not in _MISLEADING}
        environment["GIT_CEILING_DIRECTORIES"] = str(self.folder.resolve().parent)
        return subprocess.run(
            ["git", *_OPTIONS, *arguments],
            cwd=self.folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            umask=0o077,
        )


def checked_url(url: str) -> str:
    """The address, or a CockpitError. A folder is made absolute, for git runs elsewhere."""
    if not url.strip() or url.startswith("-"):
        raise CockpitError(f"{url!r} is not the address of a git repository")
    folder = os.path.expanduser(url)
    return os.path.abspath(folder) if os.path.exists(folder) else url


def is_same_url(first: str, second: str) -> bool:
    """Whether both name one repository, over SSH or HTTPS and with or without `.git`."""

    def place(url: str) -> str:
        bare = re.sub(r"^(?:\w+://)?(?:[^@/]+@)?", "", url).replace(":", "/")
        return bare.rstrip("/").removesuffix(".git").rstrip("/").casefold()

    return bool(first) and place(first) == place(second)


def is_readable_by_anyone(url: str) -> bool:
    """Whether the repository answers someone who has no credentials.

    An SSH address is tried over HTTPS, where hosting services show their public repositories.
    git is not asked, since it would find the person's credentials.
    """
    from http.client import HTTPException
    from urllib.request import urlopen

    parts = re.fullmatch(_ADDRESS, url)
    if not parts or parts["scheme"] == "file":
        return False
    if parts["scheme"] == "git":  # that protocol has no credentials
        return True
    is_web = parts["scheme"] in ("http", "https")
    site = f"{parts['scheme']}://{parts['host']}{parts['port'] or ''}"
    site = site if is_web else f"https://{parts['host']}"
    try:
        address = f"{site}/{parts['path'].strip('/')}/info/refs?service=git-upload-pack"
        with urlopen(address, timeout=_PROBE_SECONDS) as answer:
            return re.match(_REFS, answer.read(60)) is not None  # not a page to sign in on
    except (OSError, HTTPException, ValueError):
        return False


def remove_folder(folder: Path) -> None:
    """Deletes a checkout. git makes its objects read-only, and Windows refuses to delete those."""
    for parent, _, names in os.walk(folder / ".git"):
        for name in names:
            if not os.path.islink(path := os.path.join(parent, name)):
                os.chmod(path, stat.S_IRUSR | stat.S_IWUSR)
    if folder.exists():
        shutil.rmtree(folder)
