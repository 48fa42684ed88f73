"""A scratch home for the measured history, and ways to time things."""

import shutil
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))  # for the tests' transcript writers

COCKPIT = str(Path(sys.executable).with_name("cockpit"))
STORES = (".claude/projects", ".codex/sessions")


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    ratio: float | None = None
    of: str = ""

    def __str__(self):
        ratio = "" if self.ratio is None else f"{self.ratio:8.3g} x {self.of}"
        return f"{self.name:38}{self.value:9,.1f} {self.unit:3}{ratio}"


def milliseconds(name, seconds, yardstick=None, of=""):
    return Figure(name, 1000 * seconds, "ms", yardstick and seconds / yardstick, of)


class Scratch:
    def __init__(self, folder):
        self.home, self.own = folder / "home", folder / "own"
        (self.home / ".claude").mkdir(parents=True)
        self.own.mkdir()
        self.environ = {
            "HOME": str(self.home),
            "COCKPIT_HOME": str(self.own),
            "PATH": "/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
        }

    def copy_histories(self, folder):
        """Of one home, or else of each home in the folder. Returns the stores that it found."""
        stores = [(x, name) for name in STORES for x in folder.glob(name)]
        stores = stores or [(x, name) for name in STORES for x in folder.glob(f"*/{name}")]
        for store, name in stores:
            shutil.copytree(store, self.home / name, dirs_exist_ok=True)
        return stores

    def run(self, *command, stdin=""):
        options = {"env": self.environ, "cwd": self.home, "encoding": "utf-8"}
        return subprocess.check_output(command, input=stdin, stderr=subprocess.DEVNULL, **options)

    def seconds(self, *command, runs=5, before=lambda: None, **options):
        """The median time of a whole command."""
        times = []
        for _ in range(runs):
            before()
            start = time.perf_counter()
            self.run(*command, **options)
            times.append(time.perf_counter() - start)
        return statistics.median(times)

    def seconds_and_memory(self, *command):
        """Of one run. Memory is the peak of all its processes together in MB: all, and private."""
        options = {"env": self.environ, "cwd": self.home, "stdout": subprocess.DEVNULL}
        start, peak, private = time.perf_counter(), 0, 0
        process = psutil.Popen(command, **options)
        while True:
            try:
                if code := process.wait(0.1):
                    raise subprocess.CalledProcessError(code, command)
                return time.perf_counter() - start, peak / 1e6, private / 1e6
            except psutil.TimeoutExpired:
                with suppress(psutil.Error):
                    shares = [one.memory_full_info() for one in (process, *process.children(True))]
                    peak = max(peak, sum(getattr(share, "pss", share.rss) for share in shares))
                    private = max(private, sum(x.rss - getattr(x, "shared", 0) for x in shares))


def size_of(files):
    return sum(file.stat().st_size for file in files if file.is_file())
