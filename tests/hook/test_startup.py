"""The caches change the interpreter, so each test runs them in one of its own."""

import os
import subprocess
import sys

import pytest

_SCRIPT = """
import re, sys
from cockpit.hook.startup import deferred, modules, patterns, store
store._FOLDER = sys.argv[1]
sys.path.append(sys.argv[1])
caches = modules.ModuleCache(), patterns.PatternCache()
{}
for cache in caches:
    cache.save()
"""


@pytest.fixture
def run(tmp_path):
    def run_script(lines):
        (tmp_path / "script.py").write_text(_SCRIPT.format(lines))
        script = [sys.executable, "-I", tmp_path / "script.py", tmp_path, "zeppelin"]
        return subprocess.run(script, capture_output=True, text=True, check=True).stdout.strip()

    return run_script


def test_a_module_is_cached_until_its_source_changes(run, tmp_path):
    def write(source, moment):
        (tmp_path / "sample.py").write_text(source)
        os.utime(tmp_path / "sample.py", (moment, moment))

    show = "import sample; print(sample.VALUE, type(sample.__loader__).__name__)"
    write("VALUE = 1", 1000)
    assert [run(show), run(show)] == ["1 SourceFileLoader", "1 ModuleCache"]
    write("VALUE = 2", 2000)
    assert [run(show), run(show)] == ["2 SourceFileLoader", "2 ModuleCache"]
    for path in tmp_path.glob("modules.*.bin"):
        path.write_bytes(path.read_bytes()[:-20])
    assert run(show) == "2 SourceFileLoader"


def test_a_cached_pattern_needs_no_parsing_and_matches_alike(run):
    search = r"print(re.search(r'(?P<word>h\w+) (\d+)', 'say HELLO 12', re.I).groupdict())"
    assert run(search) == run(f"re._parser.parse = None\n{search}") == "{'word': 'HELLO'}"


def test_a_pattern_made_from_text_is_not_kept(run, tmp_path):
    run("re.search('written' + '!', ''); re.search(sys.argv[2] + '!', '')")
    (kept,) = (path.read_bytes() for path in tmp_path.glob("patterns.*.bin"))
    assert b"written" in kept
    assert b"zeppelin" not in kept


def test_a_deferred_module_still_works(run):
    uses = "import msgspec; print('msgspec.inspect' in sys.modules, msgspec.json.schema(int))"
    assert run(f"deferred.defer_modules()\n{uses}") == "True {'type': 'integer'}"


def test_a_path_has_its_usual_address_without_the_network_modules(run):
    uses = "import pathlib; print(pathlib.Path('/a b/é?#%').as_uri(), 'ssl' in sys.modules)"
    assert run(f"deferred.defer_modules()\n{uses}") == "file:///a%20b/%C3%A9%3F%23%25 False"
