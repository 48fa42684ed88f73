import subprocess
import sys
from typing import get_args

import msgspec
from hypothesis import given
from hypothesis import strategies as st

from cockpit.analysis.clock import Cost
from cockpit.analysis.fixes import FixFinder
from cockpit.analysis.session import Analysis
from cockpit.analysis.signature import signatures
from cockpit.analysis.struggle.episodes import problems
from cockpit.analysis.struggle.kinds import Kinds
from support.events import Script

KINDS = [kind.kind for kind in get_args(Kinds)]
ERROR = "RuntimeError: pool exhausted"
MOVES = [
    ("fail", "pytest", ERROR),
    ("fail", "make", "boom"),
    ("fail", "cat x", "cat: x: No such file or directory"),
    ("run", "pytest", "ok"),
    ("run", "pip install pool"),
    ("run", "sed -i s/a/b/ a.py && pytest | tail", "1 failed"),
    ("edit", "/a.py", "a", "b"),
    ("edit", "/a.py", "b", "a"),
    ("miss", "/b/a.py"),
    ("search", "pool exhausted fix"),
    ("search", "asyncpg pool size exhausted"),
    ("refuse", "make"),
    ("say", "No, still broken"),
    ("say", "Use port 8080. That works"),
    ("reply", "Which port should I use?"),
    ("interrupt",),
]


def every_kind():
    script = Script("Use port 8080.").miss("/a/x.py").miss("/b/x.py").look_around(1)
    script.fail("pytest", ERROR, times=4).search(*["asyncpg pool exhausted"] * 3)
    for old, new in ("ab", "ba") * 2:
        script.edit("/a.py", old, new)
    script.refuse("git push").refuse("git push").say("No, wrong branch").reply("Which port?")
    return script.say("You broke it, it crashes").reply("Fixed.").say("Still broken")


@given(st.lists(st.sampled_from(MOVES), min_size=10, max_size=40))
def test_saving_after_every_event_changes_nothing(moves):
    script = Script()
    for name, *arguments in moves:
        getattr(script, name)(*arguments)
    analysis, finder, fixes = Analysis(), FixFinder(), []
    for position, event in enumerate(script.events):
        analysis.add(event)
        fixes += finder.add(position, event)
        analysis = msgspec.json.decode(msgspec.json.encode(analysis), type=Analysis)
        finder = msgspec.json.decode(msgspec.json.encode(finder), type=FixFinder)
    assert analysis == script.analysis()
    assert fixes == script.findings()


PIECES = [
    *"|&;<>()'\"\\\n#=-$",
    "<<E",
    "sed -i",
    "git",
    "cd",
    "sudo",
    "bash -c",
    "docker exec",
    "cp",
]
junk = st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=12).map(" ".join)


@given(st.lists(st.tuples(junk, junk), min_size=5, max_size=10))
def test_any_text_is_taken(pairs):
    script = Script()
    for one, other in pairs:
        script.fail(one, other).run(one, other).refuse(one).edit(one, one, other)
        script.search(one).reply(one).say(other).miss(one)
        assert all(signatures(other))
    script.fixes()
    assert all(episode.count for episode in script.detector().episodes)


def test_the_saved_state_stops_growing(monkeypatch):
    monkeypatch.setattr("cockpit.analysis.struggle.detector._ENDED_KEPT", 1)

    def size(rounds):
        script = Script()
        for n in range(rounds):
            script.say(f"No, do {n} " * 200).fail(f"job{n}", f"{ERROR} x{n}\n" * 99, times=3)
            script.edit(f"/{n}.py", "a" * 5000, "b" * 5000).search(f"topic{n} word{n}")
        return len(msgspec.json.encode(script.detector()))

    assert size(60) < 1.2 * size(30)


def test_each_kind_can_be_turned_off_and_thresholds_are_settings():
    script = every_kind()
    assert script.kinds() == set(KINDS)
    for kind in KINDS:
        assert script.kinds(**{kind: 0}) == set(KINDS) - {kind}
    assert Script().fail("make", ERROR, times=2).kinds(failure_loop=2) == {"failure_loop"}
    four = Script().fail("make", ERROR, times=4)
    assert four.kinds(failure_loop=5, rerun=0) == set()


def test_signals_about_one_problem_are_one_item():
    grouped = problems(every_kind().detector().episodes)
    assert [[episode.kind for episode in problem.episodes] for problem in grouped] == [
        ["path_confusion"],
        ["failure_loop", "still_broken", "search_loop", "edit_churn", "rerun"],
        ["rejected_retry"],
        ["user_correction", "re_ask"],
    ]
    assert [problem.stuck for problem in grouped] == [False, True, False, False]


def test_two_failing_commands_are_two_problems():
    script = Script()
    for attempt in range(3):
        script.fail("pytest", ERROR).fail("tsc", "error TS1: no sku").edit(f"/{attempt}.txt")
    assert len(problems(script.detector().episodes)) == 2


def test_the_cost_leaves_out_the_wait_for_a_prompt_and_survives_a_compaction():
    script = Script().usage(10_000).fail("make", ERROR).usage(14_000).fail("make", ERROR)
    script.wait(3600).say("Go on").usage(3000).fail("make", ERROR).usage(4000).run("make")
    assert script.only("failure_loop").cost == Cost(seconds=9, tokens=5000, calls=4)


def test_an_error_is_offered_for_look_up_from_its_first_failure_until_the_pass():
    script = Script().fail("make", f"building\n{ERROR}").miss("/a.py")
    assert [error.text for error in script.detector().errors] == [ERROR]
    assert script.run("make").detector().errors == []


def test_importing_it_loads_nothing_heavy():
    code = "import sys, cockpit.analysis.session, cockpit.analysis.fixes; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "cockpit.analysis.fixes" in loaded
    assert not {"rapidfuzz", "difflib", "textual", "ahocorasick_rs"} & set(loaded.split())
