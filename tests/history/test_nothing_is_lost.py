"""Only `forget` and redaction take text out of the archive."""

import itertools
import json
import random
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from msgspec.structs import replace

from cockpit.history import catch_up as catching_up
from cockpit.history.archive import Archive
from cockpit.history.catch_up import catch_up
from cockpit.history.merge import Origin, Version, merge
from cockpit.history.transfer import Importer, exportable, write_export
from cockpit.model import Call, Compaction, Prompt, Reply, Result
from cockpit.parsers import parser_for
from cockpit.paths import Paths
from cockpit.search.engine import Searcher
from cockpit.text.events import text_of
from support.history import ask, everything, exactly
from support.transcripts import APRIL, Claude, Codex

# Dies without any clean-up as SQLite begins the given statement.
KILLED_MIGRATION = """
import os, sqlite3, sys
from cockpit.history.catch_up import catch_up
from cockpit.workspace import Workspace
steps, connect = int(sys.argv[1]), sqlite3.connect
def count(statement):
    global steps
    steps -= 1
    steps or os._exit(9)
def watched(*arguments, **options):
    (connection := connect(*arguments, **options)).set_trace_callback(count)
    return connection
sqlite3.connect = watched
catch_up(Workspace.load(), "none")
"""
WORD = re.compile(r"w\d+x")


def turns(talk, *words):
    for word in words:
        talk.prompt(f"about {word}").reply("fine")
    return talk


def prompts(workspace):
    """The last word of each prompt, by the part of the session that holds it."""
    catch_up(workspace)
    archive = Archive(workspace.paths)
    return {
        one.subagent: " ".join(
            event.text.split()[-1]
            for event in archive.stream(one.transcript)
            if isinstance(event, Prompt)
        )
        for one in archive.select("1", with_hidden=True)
    }


def machine(workspace, folder):
    """Another home and archive."""
    places = replace(workspace.places, home=folder / "home")
    return replace(workspace, paths=Paths.under(folder / "own"), places=places)


def carry(source, target, file):
    with file.open("w+b") as export:
        archive = Archive(source.paths)
        write_export(archive, exportable(archive), export)
        export.seek(0)
        importer = Importer(target)
        with importer.writing() as writer:
            importer.read(writer, export, file)
    return importer.outcomes


@pytest.mark.parametrize("agent", [Claude, Codex])
@pytest.mark.parametrize("harm", ["start", "middle", "end"])
def test_a_damaged_file_keeps_its_turns_and_goes_on(home, workspace, agent, harm):
    talk = turns(agent(home), *"abcdef")
    catch_up(workspace)
    data = talk.path.read_bytes()
    at = data.index({"start": b"about a", "middle": b"about c", "end": b"about f"}[harm])
    talk.path.write_bytes(data[:at] + bytes(300) + data[at + 300 :])
    turns(talk, "g")
    assert prompts(workspace) == {"": "a b c d e f g"}
    turns(talk, "h")
    catch_up(workspace, "rebuilt")
    assert prompts(workspace) == {"": "a b c d e f g h"}


def test_a_file_that_starts_over_continues_its_session(home, workspace):
    talk = turns(Claude(home), "a", "b").title("The plan")
    catch_up(workspace)
    talk.path.unlink()
    talk.cwd = "/work/other"
    for word in "cd":
        turns(talk, word)
        catch_up(workspace)
    catch_up(workspace, "rebuilt")
    assert prompts(workspace) == {"": "a b c d"}
    (session,) = Archive(workspace.paths).sessions()
    assert (session.title, session.cwd, session.started) == ("The plan", "/work/shop", APRIL + 1)


def test_two_halves_that_are_first_read_together_are_one_session(home, workspace):
    talk = turns(Claude(home), "a", "b")
    (folder := talk.path.parent.with_name("moved")).mkdir()
    talk.path.rename(folder / talk.path.name)
    turns(talk, "c")
    assert prompts(workspace) == {"": "a b c"}
    assert Archive(workspace.paths).sessions()[0].title == "about a"
    turns(talk, "d")
    assert prompts(workspace) == {"": "a b c d"}


def test_what_follows_an_older_copy_stands_beside_what_it_lacked(home, workspace, cockpit):
    talk = turns(Claude(home), "a")
    older, tip = talk.path.read_bytes(), talk.tip
    turns(talk, "walrus")
    catch_up(workspace)
    talk.path.write_bytes(older)
    assert prompts(workspace) == {"": "a walrus"}
    talk.tip = tip
    turns(talk, "narwhal")
    assert prompts(workspace) == {"": "a narwhal", "~diverged": "walrus"}
    assert exactly(workspace, "walrus") == exactly(workspace, "narwhal") == [talk.id]
    assert "about walrus" in cockpit("show", talk.id).stdout.split("Only in another copy")[1]


def test_copies_that_go_on_apart_end_up_alike_on_both_machines(home, workspace, tmp_path):
    other = machine(workspace, tmp_path / "other")
    here = turns(Claude(home), "a")
    there = Claude(other.places.home, here.id, start=APRIL + 100)
    shutil.copy(here.path, there.path)
    there.tip = here.tip
    for talk, word in ((here, "b"), (there, "c"), (here.wait(200), "d")):
        turns(talk, word)
        for source, target in ((workspace, other), (other, workspace)):
            catch_up(source), catch_up(target)
            carry(source, target, tmp_path / "file")
    assert prompts(workspace) == prompts(other) == {"": "a b d", "~diverged": "c"}
    assert carry(other, workspace, tmp_path / "file") == {"already here": 1}


@pytest.mark.parametrize("is_read_between", [True, False])
def test_a_rewound_turn_is_kept_out_of_sight(home, workspace, cockpit, is_read_between):
    talk = turns(Codex(home), "a").prompt("about walrus").bash("make")
    if is_read_between:
        cockpit("export", "before.zst")
    talk.line("event_msg", type="thread_rolled_back", num_turns=1)
    if is_read_between:
        cockpit("import", "before.zst")
    assert prompts(workspace) == {"": "a", "~replaced": "walrus"}
    assert exactly(workspace, "walrus") == []
    assert json.loads(cockpit("sessions", "--json").stdout)[0]["tool_calls"] == 0
    assert "walrus" not in cockpit("show", talk.id).stdout
    assert "walrus" in cockpit("show", talk.id, "--replaced").stdout
    cockpit("forget", talk.id)
    assert prompts(workspace) == {}


def test_a_session_that_is_rewound_to_nothing_can_go_on(home, workspace):
    talk = turns(Codex(home), "walrus")
    catch_up(workspace)
    talk.line("event_msg", type="thread_rolled_back", num_turns=1)
    assert prompts(workspace) == {"~replaced": "walrus"}
    assert ask(workspace, "walrus").match == "none"
    turns(talk, "narwhal")
    assert prompts(workspace) == {"": "narwhal", "~replaced": "walrus"}


def test_a_rewrite_in_place_keeps_each_earlier_text(home, workspace):
    talk = turns(Claude(home), "a", "first", "c")
    for old, new in (("first", "second"), ("second", "third"), ("third", "first")):
        catch_up(workspace)
        talk.path.write_text(talk.path.read_text().replace(old, new))
    assert prompts(workspace) == {"": "a first c", "~replaced": "second third"}


def test_output_outlasts_its_side_file(home, workspace):
    talk = Claude(home).prompt("build")
    (side := talk.path.with_suffix("") / "tool-results/out.txt").parent.mkdir(parents=True)
    side.write_text("compiling\n" * 900 + "the walrus failed")
    talk.bash("make", f"<persisted-output>\nFull output saved to: {side}\n\nPreview:\ncompiling")
    catch_up(workspace)
    side.unlink()
    talk.path.write_bytes(talk.path.read_bytes().replace(b"\n", b"\r\n"))  # so it is read whole
    talk.reply("the narwhal")
    assert exactly(workspace, "walrus") == exactly(workspace, "narwhal") == [talk.id]


@pytest.mark.parametrize("has_grown", [False, True])
@pytest.mark.parametrize("change", ["drops", "trims", "shifts", "shifts and drops"])
def test_a_new_parser_neither_loses_nor_doubles(
    home, workspace, monkeypatch, tmp_path, change, has_grown
):
    talk = turns(Claude(home), "a", "noise", "c").bash("make", "built")
    catch_up(workspace)
    carry(workspace, old_machine := machine(workspace, tmp_path / "old"), tmp_path / "file")
    kind = type(parser_for("claude"))
    read = kind.read

    def read_otherwise(self, source, cursor=None):
        reading = read(self, source, cursor)
        for event in list(reading.events):
            event.time -= 3600 * ("shifts" in change)
            if "drops" in change and "noise" in text_of(event):
                reading.events.remove(event)
            elif change == "trims" and isinstance(event, Prompt):
                event.text = event.text.removeprefix("about ")
        return reading

    monkeypatch.setattr(kind, "read", read_otherwise)
    monkeypatch.setattr(kind, "version", 99)
    turns(talk.wait(7200), *["d"] * has_grown)
    standing = ("a c" if "drops" in change else "a noise c") + " d" * has_grown
    kept = prompts(workspace)
    assert kept[""] == standing
    assert "noise" in " ".join(kept.values())
    assert "~diverged" not in kept
    carry(old_machine, workspace, tmp_path / "file")
    assert prompts(workspace)[""].replace("noise ", "") == standing.replace("noise ", "")
    assert Archive(workspace.paths).sessions()[0].tally.main.total.calls == 1


class TestAStoreThatChangesInPlace:
    """As a database does, which has no cursor, and perhaps no times."""

    def follow(self, *readings):
        held, lacked = Version(readings[0]), []
        for moment, reading in enumerate(readings[1:], 1):
            merged = merge(held, Version(reading, updated=moment), Origin(lacked, is_log=False))
            held, lacked = merged.version, merged.lacks
        return held.standing, held.diverged, held.replaced

    @pytest.mark.parametrize("time", [None, 5.0])
    def test_a_streamed_reply_and_output_leave_nothing_behind(self, time):
        ask, call = Prompt("go", time=time), Call("c1", "bash", subject="make", time=time)
        last = [ask, Reply("I will build", time=time), call, Result("c1", text="1\n2", time=time)]
        running = [*last[:3], Result("c1", "running", "1", time=time)]
        assert self.follow([ask, Reply("I wi", time=time)], running, last) == (last, [], [])

    def test_turns_that_it_deleted_stand_until_another_takes_their_place(self):
        one, two, three = (
            Prompt(text, time=at) for at, text in enumerate(("one", "two", "3rd"), 1)
        )
        assert self.follow([one, two], [one]) == ([one, two], [], [])
        assert self.follow([one, two], [one], [one, three]) == ([one, three], [], [two])

    def test_turns_that_a_compaction_rewrote_stand(self):
        one, two, three, summary = map(Prompt, ("one", "two", "three", "in short"))
        standing, _, replaced = self.follow([one, two, three], [one, summary, Compaction(), three])
        assert (standing, replaced) == ([one, two, summary, Compaction(), three], [])


class KilledError(BaseException):
    pass


@contextmanager
def killed_at(step):
    """Stops at a write to the archive or the index, with nothing more committed."""

    def count(frame, event, function):
        nonlocal step
        if event == "c_return" and function.__name__ in ("commit", "executemany", "add_document"):
            step -= 1
            if not step:
                raise KilledError

    sys.setprofile(count)
    try:
        with suppress(KilledError):
            yield
    finally:
        sys.setprofile(None)


class Machine:
    """Has copies of one session, and knows which words must be kept and which must be found."""

    def __init__(self, workspace, chance, clock, undone):
        self.workspace, self.chance, self.clock, self.undone = workspace, chance, clock, undone
        self.talk = Claude(workspace.places.home, "11111111-0000-4000-8000-000000000000")
        self.talk.path.touch()
        self.copies, self.kept = [b""], set()

    def rows(self):
        lines = self.talk.path.read_bytes().splitlines() if self.talk.path.exists() else []
        return [json.loads(line) for line in lines if line.endswith(b"}") and b"\0" not in line]

    def append(self, tip=None):
        talk, rows = self.talk, self.rows()
        talk.tip = tip or (rows[-1]["uuid"] if rows else None)
        talk.time = APRIL + 10 * (now := next(self.clock))
        talk.raw("\n").prompt(f"w{now}0x").bash(f"w{now}1x", f"w{now}2x").reply("fine")
        self.copies.append(talk.path.read_bytes())

    def rewind(self):
        rows = self.rows()
        if ends := [at for at, row in enumerate(rows[:-1]) if "end_turn" in str(row)]:
            at = self.chance.choice(ends)
            self.undone.update(WORD.findall(str(rows[ends[0] :])))
            self.append(rows[at]["uuid"])

    def truncate(self):
        data = self.copies[-1]
        self.talk.path.write_bytes(data[: self.chance.randint(0, len(data))])

    def zero(self):
        data = self.copies[-1]
        at = self.chance.randint(0, len(data))
        self.talk.path.write_bytes(data[:at] + bytes(len(data[at : at + 500])) + data[at + 500 :])

    def restore(self):
        self.talk.path.write_bytes(self.chance.choice(self.copies))

    def copy(self):
        (folder := self.talk.path.parent.with_name(f"copy{next(self.clock)}")).mkdir()
        (folder / self.talk.path.name).write_bytes(self.chance.choice(self.copies))

    def move(self):
        (folder := self.talk.path.parent.with_name(f"moved{next(self.clock)}")).mkdir()
        if self.talk.path.exists():
            moved = self.talk.path.rename(folder / self.talk.path.name)
            self.talk.path = self.chance.choice([moved, self.talk.path])

    def delete(self):
        self.talk.path.unlink(missing_ok=True)

    def rebuild(self):
        catch_up(self.workspace, "rebuilt")

    def check(self):
        talk = [row for row in self.rows() if "tool_result" not in str(row)]
        self.kept.update(WORD.findall(str(self.rows() if talk else "")))
        catch_up(self.workspace)
        archive = Archive(self.workspace.paths)
        words = {
            one.subagent: WORD.findall(str(archive.events(one.transcript)))
            for one in archive.select("1", with_hidden=True)
        }
        held = [word for part in words.values() for word in part]
        assert self.kept <= set(held)
        assert len(held) == len(set(held))
        assert set(words.get("~replaced", ())) <= self.undone
        return words


@pytest.mark.parametrize("seed", range(8))
def test_no_sequence_of_accidents_loses_or_doubles_a_word(workspace, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(catching_up, "_COMMIT_SECONDS", 0)
    chance, clock, undone = random.Random(seed), itertools.count(1), set()
    other = machine(workspace, tmp_path / "other")
    machines = [Machine(one, chance, clock, undone) for one in (workspace, other)]
    accidents = [
        "truncate",
        "zero",
        "restore",
        "copy",
        "move",
        "delete",
        "rebuild",
        "carry",
        "borrow",
    ]
    accidents += ["append"] * 6 + ["rewind"] * (seed % 2)  # without any, all must be found
    for _ in range(25):
        here, there = chance.sample(machines, 2)
        accident = chance.choice(accidents)
        if accident == "carry":
            with killed_at(chance.randint(1, 9)):
                carry(there.workspace, here.workspace, tmp_path / "file")
            carry(there.workspace, here.workspace, tmp_path / "file")
            here.kept |= there.kept
        elif accident == "borrow":  # the other's file, copied by hand where there is none
            here.delete(), here.talk.raw(""), here.check()
            here.copies.append(there.copies[-1])
            here.talk.path.write_bytes(here.copies[-1])
        else:
            getattr(here, accident)()
        if chance.random() < 0.2:
            with killed_at(chance.randint(1, 9)):
                catch_up(here.workspace)
        here.check()
    for one in machines:
        searcher = Searcher(one.workspace)
        for part, words in one.check().items():
            found = {searcher.search(word).match == "exact" for word in words[::3]}
            assert found <= {part != "~replaced"}


def test_a_kill_anywhere_in_the_migration_loses_nothing(workspace):
    released = Path(__file__).parents[1] / "released/0.1/archive.db"

    def migrated(step):
        shutil.rmtree(workspace.paths.data, ignore_errors=True)
        workspace.paths.data.mkdir()
        shutil.copy(released, workspace.paths.archive)
        killed = subprocess.run([sys.executable, "-c", KILLED_MIGRATION, str(step)]).returncode
        catch_up(workspace, "none")
        return killed, everything(workspace)

    is_killed, whole = migrated(0)
    assert (is_killed, len(whole)) == (0, 3)
    for step in (3, 12, 20, 32, 45, 60):
        assert migrated(step) == (9, whole)
