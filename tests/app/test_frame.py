import asyncio
import os
import select
import subprocess
import sys
import threading
import time

import pytest
from textual.events import Key

from cockpit.errors import CockpitError
from cockpit.live.monitor import Monitor
from cockpit.live.snapshot import Snapshot
from cockpit.search.lookup import Lookup
from cockpit.widgets import ordering
from cockpit.widgets.common.keys import bind
from cockpit.widgets.search.results import ResultList
from support.agents import hook_says
from support.app import NOW, hides, make_app, messages, running, says, screen_text, shows, until
from support.transcripts import Claude


@pytest.mark.parametrize("key", ["l", "ㅣ", "f9"])
async def test_an_action_has_a_letter_its_korean_twin_and_another_key(workspace, key):
    async with running(workspace) as pilot:
        await pilot.press(key)
        await shows(pilot, "Nothing yet. Once `cockpit install`")


@pytest.mark.parametrize(
    ("keys", "outcome"),
    [
        ("slash q l", "/ ql "),
        ("slash o l d ctrl+u n e w", "/ new "),
        ("slash ㅎ backspace 하 backspace 한 글", "/ 한글 "),
        ("slash a c left b", "/ abc "),
        ("l q slash q", "/ q "),
        ("n a u p tab d o w n", r"Title\s+up\s+Symptom\s+down\s"),
    ],
)
async def test_keys_that_arrive_in_one_burst_keep_their_order(
    workspace, monkeypatch, keys, outcome
):
    monkeypatch.setattr(ordering, "_LOST_SECONDS", 5)
    async with running(workspace) as pilot:
        for key in keys.split():
            pilot.app.post_message(Key(key, "/" if key == "slash" else None))
        await shows(pilot, outcome)


async def test_a_message_replaces_the_last_and_a_later_key_takes_it_away(workspace, monkeypatch):
    async with running(workspace) as pilot:
        pilot.app.say("first"), pilot.app.say("second")
        await until(pilot, lambda: messages(pilot.app) == ["second"])
        monkeypatch.setattr("cockpit.widgets.app._SEEN_SECONDS", 0)
        await pilot.press("down")
        assert messages(pilot.app) == []


async def test_a_fault_in_an_action_is_told_and_the_app_goes_on(workspace, monkeypatch):
    monkeypatch.setattr("cockpit.widgets.main.MainScreen.action_log", lambda _: 1 / 0)
    async with running(workspace) as pilot:
        await pilot.press("l")
        await says(pilot, "That failed: ZeroDivisionError.*app-fault.txt")
        await pilot.press("n")
        await shows(pilot, "No notes yet")


async def test_an_answer_may_come_while_its_screen_is_taken_down(demo, monkeypatch):
    may_answer, answer = threading.Event(), Lookup.answer

    async def linger(_):
        await asyncio.sleep(0.1)
        may_answer.set()
        await asyncio.sleep(0.5)

    monkeypatch.setattr(Lookup, "answer", lambda *args: may_answer.wait(30) and answer(*args))
    monkeypatch.setattr(ResultList, "on_unmount", linger, raising=False)
    async with running(demo) as pilot:
        await pilot.press("/")
        await shows(pilot, "in all")
        pilot.app.post_message(Key("escape", None))
        await until(pilot, lambda: len(pilot.app.children) == 1 and may_answer.is_set())
        await asyncio.sleep(0.7)
        assert pilot.app.return_code is None


async def test_ctrl_c_quits_but_warns_of_an_unsaved_note_first(workspace):
    async with running(workspace) as pilot:
        await pilot.press("n", "a", "x", "ctrl+c")
        await says(pilot, "Not saved")
        assert pilot.app.return_code is None
        await pilot.press("ctrl+c")
        await until(pilot, lambda: pilot.app.return_code == 0)


@pytest.mark.parametrize(("written", "key"), [("^G", "ctrl+g"), ("F2", "f2"), ("→", "right")])
async def test_a_key_may_be_written_as_help_shows_it(configure, written, key):
    async with running(configure(f'[app.keys]\nlog = "{written}"')) as pilot:
        await pilot.press(key)
        await shows(pilot, "Nothing yet")


async def test_no_thread_is_left_reading_when_the_app_has_closed(workspace, monkeypatch):
    polls = []

    def slow_poll(self, thorough):
        polls.append("begun")
        time.sleep(0.3)
        polls.append("done")
        return Snapshot()

    monkeypatch.setattr(Monitor, "poll", slow_poll)
    async with running(workspace) as pilot:
        await until(pilot, lambda: polls[-1:] == ["begun"])
    assert polls[-1] == "done"


def test_a_letter_alone_cannot_be_bound():
    with pytest.raises(ValueError, match="not a letter"):
        bind("x", "x", "x", "x")


async def test_a_remapped_key_brings_its_twin_and_shows_in_the_footer(configure):
    async with running(
        configure('[app.keys]\nlog = "g"\n"log.close" = "x"'), size=(100, 30)
    ) as pilot:
        await shows(pilot, "g log")
        await pilot.press("l")
        assert "Nothing yet" not in screen_text(pilot.app)
        await pilot.press("ㅎ")
        await shows(pilot, "x back")
        await pilot.press("x")
        await hides(pilot, "Nothing yet")


async def test_a_default_key_gives_way_to_the_persons_choice(configure, home):
    Claude(home).prompt("go")
    async with running(configure('[app.keys]\nlog = "t"')) as pilot:
        await shows(pilot, r"\^t tell")
        await pilot.press("t")
        await shows(pilot, "Nothing yet")


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ('[app.keys]\ncompct = "x"', r"app.keys.compct; did you mean compact\?"),
        ('[app.keys]\ncompact = ""', "keys.compact needs keys"),
        ('[app.keys]\ncompact = "tab"', "compact.*tab is the key of next_pane"),
        ('[app.keys]\ncompact = "x"\nlog = "x"', "x is the key of"),
        ('[app.keys]\ncompact = "ctrl-x"', "compact: ctrl-x is no key"),
        ('[app]\ntheme = "neon"', "app.theme = 'neon': the themes are .*nord"),
    ],
)
def test_a_wrong_setting_is_named(configure, toml, cause):
    with pytest.raises(CockpitError, match=cause):
        make_app(configure(toml))


async def test_a_chosen_theme_is_remembered_until_the_setting_changes(configure):
    workspace = configure('[app]\ntheme = "nord"')
    async with running(workspace) as pilot:
        assert pilot.app.theme == "nord"
        pilot.app.theme = "gruvbox"
        await pilot.pause()
    assert make_app(workspace).theme == "gruvbox"
    assert make_app(configure('[app]\ntheme = "dracula"')).theme == "dracula"


async def test_help_explains_keys_and_marks(demo):
    async with running(demo, size=(80, 50)) as pilot:
        await shows(pilot, "f fix")
        await pilot.press("?")
        await shows(pilot, r"(?s)c f5 +Write a checkpoint[^\n]* compact\n.*~ +A guess")
        await pilot.press("?")
        await shows(pilot, "Sessions")


async def test_the_palette_runs_the_screens_actions(demo):
    async with running(demo) as pilot:
        await shows(pilot, "f fix")
        await pilot.press("ctrl+p", "l", "o", "g")
        await shows(pilot, r"log\s+Log\s+Show what the hook said")
        await pilot.press("enter")
        await shows(pilot, r"(?s)to model note.*Why: the prompt names PgBouncer")
        await pilot.press("down")
        await shows(pilot, "Why: 50 tool calls")


@pytest.mark.parametrize(("setting", "rings"), [("bell", 1), ("off", 0)])
async def test_the_bell_is_optional(configure, home, monkeypatch, setting, rings):
    workspace, rung = configure(f'[app]\nalert = "{setting}"'), []
    talk = Claude(home, start=NOW).prompt("go")
    async with running(workspace) as pilot:
        monkeypatch.setattr(pilot.app, "bell", lambda: rung.append(1))
        await shows(pilot, "1 running")
        hook_says(workspace, talk, waiting=talk.time)
        await shows(pilot, "shop +permission")
    assert len(rung) == rings


async def test_outside_tmux_the_app_makes_way_for_the_agent(workspace, home):
    async with running(workspace) as pilot:
        pilot.app.launch(["git", "status"], str(home))
        await until(pilot, lambda: pilot.app.return_value)
    assert pilot.app.return_value.command == ["git", "status"]


def test_without_a_terminal_it_says_what_to_use(cockpit):
    assert "cockpit sessions" in cockpit(exit_code=1).output


@pytest.mark.parametrize(("taken", "said"), [(True, "^Copied it.$"), (False, "if it allows that")])
async def test_copying_claims_only_what_is_known(workspace, monkeypatch, taken, said):
    monkeypatch.setattr("cockpit.widgets.app.copy_to_system", lambda *_: taken)
    async with running(workspace) as pilot:
        pilot.app.copy("text")
        await says(pilot, said)


async def test_a_fault_that_ends_the_app_is_one_line_without_its_variables(workspace, capfd):
    def fail(private="a transcript's words"):
        raise ValueError("broken")

    app = make_app(workspace)

    async def pilot(_):
        app.call_later(fail)

    await app.run_async(headless=True, auto_pilot=pilot)
    assert (app.return_code, app.fault.partition(" (")[0]) == (1, "ValueError: broken")
    assert "transcript's words" not in "".join(capfd.readouterr())


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_it_alerts_through_its_terminal_and_ends_when_that_is_gone(configure, home):
    def read_until(wanted, seen=b""):
        while wanted not in seen:
            assert select.select([ours], [], [], 60)[0]
            seen += os.read(ours, 65536)

    workspace = configure('[app]\nalert = "notification"')
    talk = Claude(home, start=time.time()).prompt("go")
    ours, theirs = os.openpty()
    ends = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    app = subprocess.Popen([sys.executable, "-m", "cockpit"], start_new_session=True, **ends)
    os.close(theirs)
    try:
        read_until(b"1 running")
        hook_says(workspace, talk, waiting=talk.time)
        read_until(b"cockpit: shop waits for you")
        os.close(ours)
        app.wait(60)
    finally:
        app.kill()
        app.wait()
