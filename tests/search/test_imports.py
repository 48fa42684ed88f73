import subprocess
import sys

from support.transcripts import Claude, Codex

_SEARCH = """
import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from cockpit.cli import main
main()
"""
_NOT_NEEDED = """textual rapidfuzz regex psutil ruamel multiprocessing subprocess orjson
ahocorasick_rs webencodings cockpit.text.secret_rules cockpit.notes.note cockpit.parsers.hooks
cockpit.notes.library cockpit.analysis.tally cockpit.analysis.fixes cockpit.parsers.shared
cockpit.parsers.gemini cockpit.history.intake
cockpit.history.merge cockpit.analysis.actions cockpit.analysis.shell"""
_MOST_OWN_MODULES = 70


def test_a_search_with_nothing_new_to_read_imports_little(home, workspace):
    talk = Claude(home).prompt("the walrus pool leaks")
    Codex(home).prompt("a walrus")
    command = [sys.executable, "-c", _SEARCH, "search", "--json", "walrus pool"]
    for _ in range(2):
        done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert talk.id in done.stdout
    loaded = done.stderr.split()
    assert [name for name in _NOT_NEEDED.split() if name in loaded] == []
    assert sum(name.startswith("cockpit") for name in loaded) <= _MOST_OWN_MODULES
