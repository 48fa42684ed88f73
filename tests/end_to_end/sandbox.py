"""Namespaces in which an agent reaches nothing but loopback, and sees no real home folder."""

import json
import os
import pwd
import socket
import subprocess
import sys
from pathlib import Path

_UNSHARE = "unshare --net --mount --uts --ipc --pid --kill-child --mount-proc"
_HIDDEN = ("/home", "/root", "/tmp", "/var/tmp", "/run")  # with the sockets that they hold
_COVER = "cockpit-end-to-end"  # names the empty file systems that are laid over those


def enter(shown, command, path):
    """Becomes `command`, which can read the folders in `shown`, and inherits no variable."""
    as_root = ["--map-root-user"] if os.getuid() else []
    folders = os.pathsep.join(map(str, shown))
    inside = [sys.executable, __file__, pwd.getpwuid(os.getuid()).pw_dir, folders, *command]
    environ = {"PATH": path, "LANG": "C.UTF-8", "HOME": "/tmp", "PYTHONDONTWRITEBYTECODE": "1"}
    os.execvpe("unshare", [*_UNSHARE.split(), *as_root, *inside], environ)


def breaches():
    """Why it is not safe to start an agent here, judged by what the kernel says."""
    if sys.platform != "linux":
        return ["this is not Linux"]
    mounts = [line.split()[:2] for line in Path("/proc/mounts").read_text().splitlines()]
    links = json.loads(subprocess.check_output(["ip", "-json", "link"]))
    found = [f"{x['ifname']} is up" for x in links if "UP" in x["flags"] and x["ifname"] != "lo"]
    found += [
        f"{x} is not hidden" for x in _HIDDEN if Path(x).exists() and [_COVER, x] not in mounts
    ]
    if __file__ not in Path("/proc/1/cmdline").read_text():
        found.append("other processes can be seen")
    return found


def _isolate(home, shown):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    socket.sethostname("sandbox")
    handles = {folder: os.open(folder, os.O_PATH) for folder in sorted(shown)}
    for folder in filter(os.path.isdir, (*_HIDDEN, home)):
        subprocess.run(["mount", "-t", "tmpfs", _COVER, folder], check=True)
    for folder, handle in handles.items():
        os.makedirs(folder, exist_ok=True)
        mount = ["mount", "--no-canonicalize", "-o", "bind,ro", f"/proc/self/fd/{handle}", folder]
        subprocess.run(mount, check=True, pass_fds=[handle])
        os.close(handle)
    os.chdir("/tmp")


if __name__ == "__main__":
    if os.getpid() != 1:
        sys.exit("This is the first process of new namespaces; run `python tests/end_to_end`.")
    _isolate(sys.argv[1], set(sys.argv[2].split(os.pathsep)))
    child = subprocess.Popen(sys.argv[3:])
    while (ended := os.wait())[0] != child.pid:  # the first process also collects every orphan
        pass
    sys.exit(os.waitstatus_to_exitcode(ended[1]))
