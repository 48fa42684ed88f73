"""The cold build, catching up and queries, against the floor, the scan and deja-vu."""

import json
import os
import shutil
import statistics
import sys

from scratch import COCKPIT, Figure, milliseconds, size_of

from support.transcripts import Claude

_FLOOR = """
import orjson, sys
for name in sys.stdin.read().split("\\0"):
    with open(name, "rb") as file:
        for line in file:
            try: orjson.loads(line)
            except ValueError: pass
"""
_WORDS = ("error", "file", "request", "timeout", "import")
_RARE = ("ZeroDivisionError", "getaddrinfo", "SO_REUSEADDR", "--verbose", "os.path.join")
_NEAR = ("addrinf", "reuseadd", "ZeroDivsionError", "timeuot", "타임아웃은")
_QUERIES = [
    *(shape.format(word) for word in _WORDS for shape in ("{}", "{} close", '"a {}"', "서버 {}")),
    *_RARE,
    *_NEAR,
    "why does the server close the connection after a timeout",
]


def measure(scratch):
    stores = [x for x in (scratch.history / ".claude", scratch.history / ".codex") if x.exists()]
    files = [file for store in stores for file in store.rglob("*.jsonl")]
    size = size_of(files)
    yield Figure(f"history, in {len(files):,} files", size / 1e6, "MB")
    os.sync()
    floor = scratch.seconds(sys.executable, "-c", _FLOOR, stdin="\0".join(map(str, files)), runs=3)
    yield Figure("floor: orjson on every line", floor, "s")
    scanner = [rg, "-uu"] if (rg := shutil.which("rg")) else ["grep", "-r"]
    scan = scratch.seconds(*scanner, "-ic", "connection", *stores)
    yield milliseconds(f"scan: {os.path.basename(scanner[0])} -ic WORD", scan)

    build, memory, private = scratch.seconds_and_memory(COCKPIT, "index")
    disk = size_of(scratch.own.rglob("*"))
    yield Figure("cold build", build, "s", build / floor, "floor")
    yield Figure("memory", memory, "MB")
    yield Figure("memory, less mapped files", private, "MB")
    yield Figure("disk", disk / 1e6, "MB", disk / size, "history")

    answers = scratch.run(COCKPIT, "search", "--json", "-", stdin="\n".join(3 * _QUERIES))
    took = sorted(json.loads(line)["took_ms"] / 1000 for line in answers.splitlines())
    yield milliseconds("query, median", statistics.median(took), scan, "scan")
    yield milliseconds("query, p95", took[int(0.95 * len(took))], scan, "scan")
    command = scratch.seconds(COCKPIT, "search", "--json", "connection close")
    yield milliseconds("whole search command", command, scan, "scan")
    live = Claude(scratch.home)
    appended = scratch.seconds(
        COCKPIT, "search", "--json", "walrus", before=lambda: live.prompt("walrus")
    )
    yield milliseconds("the same after one appended line", appended, scan, "scan")
    if deja := shutil.which("deja"):
        yield from _deja(scratch, deja, build, memory, command)


def _deja(scratch, deja, build, memory, command):
    """In a home of its own, so that it writes nothing beside the history."""
    (home := scratch.folder / "deja").mkdir()
    environ = scratch.environ | {
        "HOME": str(home),
        "DEJA_CLAUDE_ROOT": str(scratch.history / ".claude/projects"),
        "DEJA_CODEX_ROOT": str(scratch.history / ".codex"),
    }
    seconds, megabytes, _ = scratch.seconds_and_memory(deja, "index", environ=environ)
    if "connection" not in scratch.run(deja, "connection close", environ=environ).lower():
        raise RuntimeError("deja-vu found nothing, so it did not read this history")
    yield Figure("deja-vu: cold build", seconds, "s", seconds / build, "cockpit")
    yield Figure("deja-vu: memory", megabytes, "MB", megabytes / memory, "cockpit")
    search = scratch.seconds(deja, "connection close", environ=environ, runs=3)
    yield milliseconds("deja-vu: whole search command", search, command, "cockpit")
