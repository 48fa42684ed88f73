import os
import re
import sqlite3
from contextlib import closing

import pytest

from cockpit.history.archive import Archive
from cockpit.history.background import IndexStatus
from cockpit.history.catch_up import catch_up
from cockpit.history.intake import Content
from cockpit.history.writer import Heading, open_writer, writer_lock
from cockpit.model import Prompt, Reply
from cockpit.search.find_in_transcript import Matcher, Spot
from cockpit.widgets.transcript.screen import TranscriptScreen
from support.app import TINY, hides, running, says, screen_text, shows, until
from support.transcripts import APRIL, Claude


def reading(workspace, session="pool", position=0, *, find="", hits=(), **options):
    matcher = Matcher.of_text(find)
    screen = TranscriptScreen(workspace, "claude", session, position, matcher=matcher, hits=hits)
    return running(workspace, screen, **options)


def position_of(workspace, session, text):
    archive = Archive(workspace.paths)
    events = archive.events(archive.find(session).transcript)
    return next(at for at, event in enumerate(events) if text in getattr(event, "text", ""))


def report(app, status):
    app.indexer.status = app.index_status = status


async def test_turns_edits_and_code_are_readable_and_output_is_folded(workspace, history):
    async with reading(workspace) as pilot:
        await shows(pilot, "db.close")
        lines = [line[1:].rstrip(" ▐") for line in screen_text(pilot.app).split("\n")]
    for line in (
        "Checkout hangs under load. Is it the pool?",
        "$ pytest tests/test_checkout.py",
        "  ▸ 58 earlier lines",
        "  │ collected line 59",
        "• Edit db.py",
        "  - db = connect()",
        "  + with connect() as db:",
        "    run(db)",
        "│ db.close()  # always",
    ):
        assert line in lines


async def test_enter_unfolds_and_folds(workspace, history):
    async with reading(workspace, position=position_of(workspace, "pool", "QueuePool")) as pilot:
        await shows(pilot, "▌  ▸ 58 earlier lines")
        await pilot.press("enter")
        await shows(pilot, "collected line 0")
        await pilot.press("pagedown", "enter")
        await shows(pilot, "▌  ▸ 58 earlier lines")


async def test_a_match_is_unfolded_and_stays_in_sight_through_a_resize(workspace, history):
    position = position_of(workspace, "pool", "QueuePool")
    async with reading(workspace, position=position, find="queuepool") as pilot:
        await shows(pilot, r"(?s)match 1/1.*▌  │ TimeoutError: QueuePool")
        await pilot.resize_terminal(*TINY)
        await shows(pilot, r"(?s) 1/1.*▌  │ TimeoutError: QueuePool.*help")


async def test_n_steps_through_matches_and_subagents_and_goes_round(workspace, home):
    session = Claude(home, "s").prompt("Where is the first zebra?")
    session.bash("ls", "\n".join(["zebra top", *["filler"] * 80, "zebra bottom"]))
    session.reply("Asking a subagent.").subagent().prompt("Look.").reply("A hidden zebra.")
    catch_up(workspace)
    async with reading(workspace, "s", find="zebra") as pilot:
        await shows(pilot, "match 1/3")
        for key, expected in [
            ("n", "match 2/3.*▌  │ zebra top"),
            ("ㅜ", "match 2/3.*▌  │ zebra bottom"),
            ("f3", "subagent of.*match 3/3.*▌A hidden zebra"),
            ("n", "match 1/3.*▌Where is"),
            ("N", "match 3/3"),
            ("u", "^ Where is the first.*▌Asking a subagent"),
        ]:
            await pilot.press(key)
            await shows(pilot, f"(?s){expected}")


async def test_it_opens_at_a_hit_in_a_subagent(workspace, home):
    Claude(home, "s").prompt("Audit the forms").subagent().prompt("Look.").reply("One is broken.")
    catch_up(workspace)
    archive = Archive(workspace.paths)
    hit = Spot(archive.subagents(archive.find("s"))[0].transcript, 1)
    async with reading(workspace, "s", 1, hits=[hit]) as pilot:
        await shows(pilot, r"(?s)subagent of Audit the forms.*Subagent's task.*▌One is broken")


async def test_slash_finds_within_the_session(workspace, history):
    async with reading(workspace) as pilot:
        await shows(pilot, "Checkout hangs")
        await pilot.press("slash", *"NEVER", "enter")
        await shows(pilot, r"(?s)match 1/1.*▌- `connect` was never")
        await pilot.press("slash", *"zq", "enter")
        await says(pilot, "has no “zq”")


async def test_a_marathon_opens_by_reading_only_what_is_near(workspace, monkeypatch):
    turns = ((Prompt(text=f"ask {n}."), Reply(text=f"answer {n}.")) for n in range(25_000))
    content = Content().extend(event for turn in turns for event in turn)
    heading = Heading("claude", "long", "", "/work/shop", "/work/shop", "Long", "", APRIL, APRIL)
    with writer_lock(workspace.paths, 0), open_writer(workspace) as writer:
        writer.save(heading, content, None)
    read, decoded = [], Archive.decoded
    monkeypatch.setattr(Archive, "decoded", lambda *x: read.append(1) or decoded(*x))
    chunks, split = [], Archive._split
    monkeypatch.setattr(Archive, "_split", lambda *x: chunks.append(1) or split(*x))
    async with reading(workspace, "long", 30_001) as pilot:
        await shows(pilot, r"(?s)60%.*▌answer 15000\.")
        for key, expected in [("right", "ask 15001"), ("end", "answer 24999"), ("home", "ask 0")]:
            await pilot.press(key)
            await shows(pilot, rf"▌{expected}\.")
    assert 0 < sum(read) < 500
    assert 0 < sum(chunks) < 10 < len(content.chunks)


async def test_it_waits_for_a_position_that_the_archive_lacks(workspace, home, catch_ups):
    session = Claude(home, "live").prompt("Start here").reply("Started.")
    catch_up(workspace)
    length = Archive(workspace.paths).find("live").length
    session.prompt("The awaited turn")
    for number in range(30):
        session.reply(f"later {number}")
    async with reading(workspace, "live", length) as pilot:
        await until(pilot, lambda: catch_ups)
        report(pilot.app, IndexStatus(running=True))
        await shows(pilot, r"(?s)Catching up.*Started\.")
        catch_up(workspace)
        await shows(pilot, "▌The awaited turn")
        assert "Catching up" not in screen_text(pilot.app)


async def test_a_live_session_is_taken_in_and_followed_at_its_end(workspace, home):
    session = Claude(home, "live").prompt("Never archived so far")
    async with reading(workspace, "live", index=True) as pilot:
        await shows(pilot, "▌Never archived so far")
        session.reply("A fresh reply.")
        await shows(pilot, "▌A fresh reply")


async def test_a_session_that_never_comes_is_explained(workspace):
    async with reading(workspace, "absent") as pilot:
        await shows(pilot, "not in the archive")
        await pilot.press(*"npyrejkG", "enter", "slash", "pagedown", "right")
        report(pilot.app, IndexStatus(error="the disk is full"))
        await shows(pilot, r"Cannot take in the latest turns: the disk is\s+full")


async def test_a_rewound_transcript_is_shown_anew(workspace, home):
    talk = Claude(home, "pool").prompt("go").reply("Ready.")
    fork = talk.tip
    talk.prompt("A long story").bash("ls").reply("The end.")
    catch_up(workspace)
    async with reading(workspace, position=8) as pilot:
        await shows(pilot, "The end")
        talk.tip = fork
        talk.prompt("A shorter story")
        catch_up(workspace)
        await shows(pilot, "▌A shorter story")
        await says(pilot, "rewritten")


async def test_a_forgotten_session_leaves_the_screen(workspace, history, cockpit):
    async with reading(workspace) as pilot:
        await shows(pilot, "Checkout hangs")
        cockpit("forget", "--session", "pool", "--yes")
        await shows(pilot, "no longer in the archive")
        assert not re.search("Checkout|pool", screen_text(pilot.app))


async def test_damage_is_named_and_a_repair_is_started_once(workspace, history, catch_ups):
    with closing(sqlite3.connect(workspace.paths.archive)) as connection, connection:
        connection.execute("UPDATE chunks SET events = x'00'")
    async with reading(workspace, find="pool") as pilot:
        await shows(pilot, "the archive is damaged")
        await pilot.press("n", "down", "end")
        assert catch_ups
        catch_up(workspace)
        await shows(pilot, "Checkout hangs")
        await hides(pilot, "damaged")


async def test_copy_and_paste_are_about_the_cursor(workspace, history, pastes):
    async with reading(workspace, position=position_of(workspace, "pool", "QueuePool")) as pilot:
        await shows(pilot, "earlier lines")
        await pilot.press("up", "y")
        assert pilot.app.clipboard == "pytest tests/test_checkout.py"
        await pilot.press("p")
        await until(pilot, lambda: pastes)
    assert pastes[0].startswith('<cockpit-reference kind="history">')
    assert "2026-04-05 · shop · claude · Fix the pool leak" in pastes[0]
    assert "Bash: pytest tests/test_checkout.py" in pastes[0]


async def test_export_writes_markdown_and_replaces_no_file(workspace, home, history):
    file = home / "2026-04-05-fix-the-pool-leak.md"
    async with reading(workspace) as pilot:
        await shows(pilot, "Checkout hangs")
        await pilot.press("e", "enter")
        await says(pilot, "Exported to")
        assert file.read_text("utf-8").startswith("# Fix the pool leak")
        assert "QueuePool" in file.read_text("utf-8")
        file.write_text("mine")
        await pilot.press("e", "enter")
        await shows(pilot, r"exists\s+already")
        await pilot.press(*"b.md", "enter")
        await until(pilot, (home / "b.md").exists)
    assert file.read_text() == "mine"


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for the agent is a shell script")
async def test_resume_outside_tmux_leaves_the_app_for_the_agent(workspace, home, monkeypatch):
    (home / "claude").touch(0o700)
    monkeypatch.setenv("PATH", str(home))
    Claude(home, "here", cwd=home).prompt("Carry on later")
    catch_up(workspace)
    async with reading(workspace, "here") as pilot:
        await shows(pilot, "▌Carry on")
        await pilot.press("r")
        await until(pilot, lambda: pilot.app.return_value)
    launch = pilot.app.return_value
    assert (launch.command, launch.cwd) == (["claude", "--resume", "here"], str(home))


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for the agent has no suffix")
async def test_a_deleted_transcript_is_restored_once_the_person_agrees(
    workspace, home, monkeypatch
):
    (home / "claude").touch(0o700)
    monkeypatch.setenv("PATH", str(home))
    talk = Claude(home, "here", cwd=home).prompt("Carry on later")
    catch_up(workspace)
    talk.path.unlink()
    async with reading(workspace, "here") as pilot:
        await shows(pilot, "▌Carry on")
        await pilot.press("r")
        await shows(pilot, r"(?s)no longer has.*Restore")
        assert not talk.path.exists()
        await pilot.press("enter")
        await until(pilot, lambda: pilot.app.return_value)
    assert "Carry on later" in talk.path.read_text()


async def test_with_no_way_to_continue_the_excerpt_is_offered(
    workspace, history, pastes, monkeypatch
):
    monkeypatch.setenv("PATH", "")
    async with reading(workspace) as pilot:
        await shows(pilot, "Checkout hangs")
        await pilot.press("r")
        await shows(pilot, r"(?s)Cannot resume: claude is not on PATH.*An excerpt")
        await pilot.press("enter")
        await until(pilot, lambda: pastes)
    assert "Checkout hangs under load" in pastes[0]


async def test_prompts_and_replies_can_stand_alone_and_errors_are_among_them(workspace, home):
    talk = Claude(home, "limit").prompt("migrate it").think("Hm.").bash("ls old").reply("Begun.")
    error = {"model": "<synthetic>", "content": [{"type": "text", "text": "Back on Tuesday"}]}
    talk.prompt("go on").row("assistant", message=error, isApiErrorMessage=True)
    catch_up(workspace)
    async with running(workspace, TranscriptScreen(workspace, "claude", "limit")) as pilot:
        await shows(pilot, r"(?s)Hm\..*ls old")
        await pilot.press("v")
        await shows(pilot, r"(?s)talk only.*migrate it\s+Begun.*Stopped: Back on Tuesday")
        await pilot.press("/", *"old", "enter")
        await shows(pilot, r"▌\$ ls old")


async def test_a_changed_file_leads_to_its_latest_edit_also_a_subagents(workspace, home):
    talk = Claude(home, "edits").prompt("go").edit("/work/shop/db.py", "a", "b\nc")
    talk.subagent().prompt("help").edit("/work/shop/app/main.py", "before", "after")
    catch_up(workspace)
    async with running(workspace, TranscriptScreen(workspace, "claude", "edits")) as pilot:
        await shows(pilot, "d files")
        await pilot.press("d")
        await shows(pilot, r"2 files \+3 -2\n app/main.py +\+1 -1\n db.py +\+2 -1")
        await pilot.press("enter")
        await shows(pilot, r"(?s)subagent of go.*▌• Edit app/main.py")
