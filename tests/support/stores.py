"""Agents' stores for tests: the fixtures in tests/parsers/fixtures, and reading a home folder.

A fixture is one text file. It opens with TOML that says what reading it must give, where that
differs from the defaults of `Fixture`. Each line `-- PATH --` then starts a file under the home
folder, the transcript first. A file that ends in .sql becomes a SQLite database.
"""

import json
import re
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

from msgspec import Struct

from cockpit.analysis.tally import Tally
from cockpit.model import Call, Result
from cockpit.parsers import parser_for
from cockpit.parsers.base import Places
from cockpit.parsers.installed import is_installed
from cockpit.text.events import text_of


class Fixture(Struct):
    name: str
    files: dict
    id: str = ""  # empty where the agent has none
    cwd: str = "/work/shop"
    title: str = ""
    command: str = "failed"  # how `make` ended, or "absent"
    tokens: int | None = None
    window: int | None = None
    compactions: int = 0
    dated: bool = True
    resume: str | None = None

    @property
    def agent(self):
        return self.name.partition("-")[0]

    def write(self, home):
        """Returns the transcript's path."""
        paths = [write_file(home / name, text) for name, text in self.files.items()]
        return paths[0]


def _load(path):
    head, *pieces = re.split(r"(?m)^-- (\S+) --\n", path.read_text("utf-8"))
    files = dict(zip(pieces[::2], pieces[1::2], strict=True))
    return Fixture(path.stem, files, **tomllib.loads(head))


_FOLDER = Path(__file__).parents[1] / "parsers/fixtures"
FIXTURES = {path.stem: _load(path) for path in sorted(_FOLDER.glob("*.txt"))}


def write_file(path, content):
    """`content` is text, or a value to write as JSON: a list as lines if the name says so."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".sql":
        path = path.with_suffix("")
        path.unlink(missing_ok=True)
        run_sql(path, content)
    elif isinstance(content, str):
        path.write_bytes(content.encode())
    else:
        path.write_bytes(b"")
        append(path, *content if path.suffix == ".jsonl" else [content])
    return path


def append(path, *records):
    with path.open("ab") as file:
        file.writelines(f"{json.dumps(record)}\n".encode() for record in records)


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"PRAGMA synchronous = OFF; {script}")


def find(agent, home, problems=None, environ=None, **places):
    """The sources under a home folder, as on Linux unless told otherwise."""
    parser, problems = parser_for(agent), [] if problems is None else problems
    where = Places(home, environ or {}, **{"platform": "linux", **places})
    sources = [source for root in parser.roots(where) for source in parser.discover(root, problems)]
    assert is_installed(agent, where) or not sources, "parsers/installed.py lacks this place"
    return sources


class Read:
    """A reading, with the views of it that tests compare."""

    def __init__(self, source):
        self.source, self.parser = source, parser_for(source.agent)
        self.events, self.cursor, self.skipped = [], None, 0
        self.again()

    def again(self):
        """Go on from the cursor, which is stored as JSON in between."""
        self.source = self.parser.refresh(self.source) or self.source
        self.last = self.parser.read(self.source, json.loads(json.dumps(self.cursor)))
        if self.last.replaces:
            self.events, self.skipped = [], 0
        self.events += self.last.events
        self.skipped += self.last.skipped
        self.info, self.cursor = self.last.info, self.last.cursor
        return self

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def texts(self, kind):
        return [text_of(event) for event in self.of(kind)]

    @property
    def subjects(self):
        return [call.subject for call in self.of(Call)]

    @property
    def outcomes(self):
        return [result.outcome for result in self.of(Result)]

    @property
    def tally(self):
        tally = Tally()
        for event in self.events:
            tally.add(event)
        return tally

    @property
    def tokens(self):
        usage = self.tally.usage
        return usage and usage.tokens


def read_all(agent, home, **places):
    """Each transcript by its id."""
    reads = [Read(source) for source in find(agent, home, **places)]
    return {read.info.id: read for read in reads}


def read_one(agent, home, **places):
    (source,) = find(agent, home, **places)
    return Read(source)
