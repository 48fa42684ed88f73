"""What is stored is derived again only when a version number changes, so the two go together.

versions.json has a fingerprint of what each part gives at its version. After raising a version, or
changing one of the inputs here, run `pytest tests/test_versions.py --snapshot-update`.
"""

import hashlib
import itertools
import json
import os
from pathlib import Path

import msgspec
import pytest

from cockpit import analysis
from cockpit.analysis.fixes import FixFinder
from cockpit.analysis.session import analyse
from cockpit.history.index import schema
from cockpit.history.index.passages import passages
from cockpit.parsers import parser_for
from cockpit.settings import StruggleSettings
from cockpit.text.secrets import RULES_VERSION, redact
from support.events import Script
from support.notes import FAKE_KEY, LOCK_ERROR
from support.stores import FIXTURES, read_one

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the fingerprints have POSIX paths")
RECORD = Path(__file__).with_name("versions.json")

NAMES = ["password", "API_KEY", "clientSecret", "token", "Authorization", "cache_key", "pwd", "id"]
FORMS = ["{}={}", "{}: {}", '"{}": "{}"', "--{} {}", "| {} | {} |", "<{0}>{1}</{0}>", "x://{}:{}@h"]
VALUES = ["hunter2", "two words 9", "$OTHER", "None", "str", "Bearer a1B2c3D4e5F6", FAKE_KEY]


def story():
    script = Script("Make the 결제 export work").usage(30_000).look_around(16)
    for attempt in range(5):
        script.fail("make migrate", LOCK_ERROR).edit("/shop/db.ini", "a", f"b{attempt}").wait(90)
    script.run("make migrate", "3 applied").reply("Fixed. The cause was a second runner.")
    script.fail("python report.py", "ModuleNotFoundError: No module named 'ledger'")
    script.run("PYTHONPATH=src python report.py", "12 rows").run("cockpit search x", "one hit")
    script.run("pytest | tail", "1 failed").run("ruff check .", "All checks passed!")
    script.miss("/shop/a.py").miss("/shop/b.py").refuse("git push").refuse("git push")
    script.search("lease error", "lease error fix", "fix lease error").usage(90_000)
    for words in ("It is still broken", "아직도 안 돼요", "Same error again"):
        script.edit("/shop/a.py").reply("It works now.").say(words)
    return script.run("git commit -m done").reply().events


@pytest.fixture
def hold(request, home):
    def fingerprint(value):
        text = msgspec.json.encode(value, order="deterministic").decode().replace(str(home), "~")
        return hashlib.sha256(text.encode()).hexdigest()[:12]

    def check(part, version, given, result):
        record = json.loads(RECORD.read_text()) if RECORD.exists() else {}
        basis = f"version {version}, input {fingerprint(given)}"
        if basis not in record.get(part, {}) and request.config.getoption("--snapshot-update"):
            record[part] = {basis: fingerprint(result)}
            RECORD.write_text(json.dumps(record, indent=1, sort_keys=True) + "\n")
        assert basis in record.get(part, {}), "record it with --snapshot-update"
        assert record[part][basis] == fingerprint(result), f"{part} changed: raise its version"

    return check


@pytest.mark.parametrize("fixture", FIXTURES.values(), ids=FIXTURES)
def test_a_parser(hold, fixture, home):
    fixture.write(home)
    read, version = read_one(fixture.agent, home), parser_for(fixture.agent).version
    info = msgspec.structs.replace(read.info, id=fixture.id and read.info.id)  # else from its path
    hold(f"the parser of {fixture.name}", version, fixture.files, (info, read.events))


def test_the_redaction(hold):
    lines = [form.format(*pair) for form in FORMS for pair in itertools.product(NAMES, VALUES)]
    hold("the redaction", RULES_VERSION, lines, list(map(redact, lines)))


def test_the_index(hold):
    cut = [(passage, passage.window) for passage in passages(story())]
    hold("the index", schema.VERSION, story(), cut)


def test_the_analysis(hold):
    finder = FixFinder()
    found = [finder.add(*pair) for pair in enumerate(story())]
    hold("the analysis", analysis.VERSION, story(), (analyse(story(), StruggleSettings()), found))
