"""The cold build, catching up and queries, against the floor, the scan and deja-vu."""

import json
import os
import shutil
import statistics
import sys

from scratch import COCKPIT, STORES, Figure, milliseconds, size_of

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
QUERIES = [
    *(shape.format(word) for word in _WORDS for shape in ("{}", "{} close", '"a {}"', "서버 {}")),
    *_RARE,
    *_NEAR,
    "why does the server close the connection after a timeout",
]


def measure(scratch, queries, deja):
    stores = [scratch.home / name for name in STORES if (scratch.home / name).exists()]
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

    commands = {"bare": lambda _: (sys.executable, "-I", "-S", "-c", "pass")}
    commands["cockpit"] = lambda query: (COCKPIT, "search", "--json", "--", query)
    if deja:
        yield from _deja_build(scratch, deja, build, memory)
        commands["deja"] = lambda query: (deja, "search", "--json", "--", query)
    # In turn, so that a change in the machine's load falls on all alike.
    rounds = [[scratch.seconds(*x(query), runs=1) for x in commands.values()] for query in queries]
    bare, command, *theirs = map(statistics.median, zip(*rounds, strict=True))
    yield milliseconds("bare interpreter", bare)
    yield milliseconds("whole search command", command, bare, "bare interpreter")
    for seconds in theirs:
        yield milliseconds("deja-vu: whole search command", seconds, command, "cockpit")
    live = Claude(scratch.home)
    appended = scratch.seconds(*commands["cockpit"]("walrus"), before=lambda: live.prompt("walrus"))
    yield milliseconds("search after one appended line", appended, bare, "bare interpreter")

    answers = scratch.run(COCKPIT, "search", "--json", "-", stdin="\n".join(queries))
    took = sorted(json.loads(line)["took_ms"] / 1000 for line in answers.splitlines())
    yield milliseconds("query, median", statistics.median(took), bare, "bare interpreter")
    yield milliseconds("query, p95", took[int(0.95 * len(took))], bare, "bare interpreter")


def _deja_build(scratch, deja, build, memory):
    scratch.environ["DEJA_OFFLINE"] = "1"
    seconds, megabytes, _ = scratch.seconds_and_memory(deja, "index")
    if "connection" not in scratch.run(deja, "connection").lower():
        raise RuntimeError("deja-vu found nothing, so it did not read this history")
    yield Figure("deja-vu: cold build", seconds, "s", seconds / build, "cockpit")
    yield Figure("deja-vu: memory", megabytes, "MB", megabytes / memory, "cockpit")
