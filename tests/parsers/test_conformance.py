"""What every parser must do. Each fixture tells the same story, in one layout of one agent."""

import json
import os
import re
import shlex
import subprocess
import sys

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cockpit.model import Call, Edit, Prompt, Reply, Result, Scale
from cockpit.parsers import AGENTS, parser_for
from cockpit.parsers.base import Places, UnreadableError
from cockpit.text.events import text_of
from support.stores import FIXTURES, Read, find, read_one, write_file
from support.transcripts import APRIL


def fixtures(*endings):
    """Runs a test on each fixture whose transcript has one of the endings, or on all."""
    chosen = [f for f in FIXTURES.values() if next(iter(f.files)).endswith(endings or "")]
    return pytest.mark.parametrize("fixture", chosen, ids=lambda fixture: fixture.name)


REWOUND = {
    "claude",
    "codex",
    "gemini",
    "opencode",
    "antigravity",
    "grok",
    "qwen",
    "pi",
    "kimi",
    "kilo",
    "hermes",
}
every_layout = fixtures()
text_layouts = fixtures(".jsonl", ".json", ".md", ".txt")
growing_layouts = fixtures(".jsonl", ".md", ".txt")
line_layouts = fixtures(".jsonl")


def same(one, other):
    return (one.info, one.events, one.skipped) == (other.info, other.events, other.skipped)


def contents(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


def test_every_agent_has_a_fixture_and_a_row_in_the_docs(pytestconfig):
    page = (pytestconfig.rootpath / "docs/agents.md").read_text("utf-8")
    for agent in AGENTS:
        parser = parser_for(agent)
        assert parser.name == FIXTURES[agent].agent
        (row,) = re.findall(rf"(?m)^\| {parser.label} \| `{agent}` \|(.*)", page)
        _, compactions, *_ = map(str.strip, row.split("|"))
        assert (compactions != "unknown") == parser.records_compactions
    assert {fixture.agent for fixture in FIXTURES.values()} == set(AGENTS)


@every_layout
def test_it_tells_what_was_said(fixture, home):
    fixture.write(home)
    read = read_one(fixture.agent, home)
    assert read.texts(Prompt) == ["Why does the 빌드 fail?"]
    assert read.texts(Reply) == ["Linked libfrob."]
    assert "zeppelin" not in "".join(map(text_of, read.events))
    was_undone = "Rename it to zeppelin." in map(text_of, read.last.rewound)
    assert was_undone == (fixture.name in REWOUND)
    assert read.skipped == 0


@every_layout
def test_it_tells_what_was_done_and_how_that_ended(fixture, home):
    fixture.write(home)
    read = read_one(fixture.agent, home)
    *commands, edit = read.of(Call)
    assert (edit.kind, edit.edits) == (
        "edit",
        (Edit("/work/shop/Makefile", "LIBS =", "LIBS = -lfrob"),),
    )
    assert [result.call for result in read.of(Result)] == [call.id for call in read.of(Call)]
    assert len({call.id for call in read.of(Call)}) == len(read.of(Call))
    if fixture.command == "absent":
        assert (commands, read.outcomes) == ([], ["ok"])
        return
    assert [(call.kind, call.subject) for call in commands] == [("shell", "make")]
    if fixture.command == "unknown":
        assert read.outcomes == ["unknown", "unknown"]
    else:
        failure = read.of(Result)[0]
        assert (read.outcomes, failure.exit_code) == (["failed", "ok"], 2)
        assert "undefined symbol: frob" in failure.text


@every_layout
def test_it_describes_the_session_and_leaves_unknown_what_it_cannot_know(fixture, home):
    fixture.write(home)
    read = read_one(fixture.agent, home)
    info, tally = read.info, read.tally
    assert info.id == (fixture.id or info.id) != ""
    assert (info.cwd, info.title, info.parent) == (
        os.path.expanduser(fixture.cwd),
        fixture.title,
        "",
    )
    assert (read.tokens, tally.usage and tally.usage.window) == (fixture.tokens, fixture.window)
    assert tally.compactions == fixture.compactions
    if fixture.dated:
        assert APRIL <= tally.started <= tally.updated < APRIL + 60
    else:
        assert tally.started is None
    command = read.parser.resume_command(info.id, read.source)
    assert (command and shlex.join(command)) == fixture.resume
    if tally.usage:
        scale = read.parser.scale(tally.usage, Places(home, {}), info.cwd)
        assert scale.estimated == (fixture.window is None)
        assert scale.window == (fixture.window or scale.window) > fixture.tokens


@every_layout
def test_reading_changes_no_file_and_no_stamp(fixture, home):
    fixture.write(home)
    before = contents(home)
    read = read_one(fixture.agent, home)
    assert find(fixture.agent, home) == [read.source] == [read.parser.refresh(read.source)]
    assert same(read.again(), read_one(fixture.agent, home))
    assert contents(home) == before


@every_layout
def test_what_a_wrapper_adds_is_no_part_of_a_prompt(fixture, home):
    for name, text in fixture.files.items():
        write_file(home / name, text.replace("Why", "<system-reminder>Hm</system-reminder>Why"))
    assert read_one(fixture.agent, home).texts(Prompt) == ["Why does the 빌드 fail?"]


def test_each_parser_takes_only_its_own_files_and_stays_out_of_the_rest(tmp_path):
    for fixture in FIXTURES.values():
        fixture.write(copy := tmp_path / fixture.name)
        problems = []
        found = [s.agent for agent in AGENTS for s in find(agent, copy, problems, is_copy=True)]
        assert (found, problems) == ([fixture.agent], [])


def test_one_search_finds_every_agents_session(home, cockpit):
    for agent in AGENTS:
        FIXTURES[agent].write(home)
    answer = json.loads(cockpit("search", "--json", "--limit", 20, "--", "libfrob 빌드").stdout)
    assert answer["match"] == "exact"
    assert sorted(result["agent"] for result in answer["results"]) == sorted(AGENTS)


@pytest.mark.parametrize(
    ("agent", "file", "text"),
    [
        ("goose", ".config/goose/config.yaml", "GOOSE_CONTEXT_LIMIT: 64000"),
        (
            "kilo",
            ".config/kilo/kilo.json",
            {"provider": {"p": {"models": {"": {"limit": {"context": 64000}}}}}},
        ),
        (
            "droid",
            ".factory/settings.json",
            {
                "customModels": [
                    {"model": "a"},
                    {"displayName": "My Model", "maxContextLimit": 64000},
                ]
            },
        ),
        (
            "continue",
            ".continue/config.yaml",
            "models: [{model: m, defaultCompletionOptions: {contextLength: 64000}}]",
        ),
        (
            "vibe",
            ".vibe/config.toml",
            "[[models]]\nname = 'long'\nalias = 'm'\nmax_context_length = 64000",
        ),
    ],
)
def test_the_window_in_an_agents_settings_is_no_estimate(home, agent, file, text):
    FIXTURES[agent].write(home)
    write_file(home / file, text)
    read = read_one(agent, home)
    assert read.parser.scale(read.tally.usage, Places(home, {}), "") == Scale(64_000)


def test_an_empty_home_has_no_sources_and_no_problems(home):
    problems = []
    assert [source for agent in AGENTS for source in find(agent, home, problems)] == problems == []
    assert all(parser_for(agent).roots(Places(home, {})) for agent in AGENTS)
    assert not list(home.iterdir())


@growing_layouts
@settings(max_examples=6)
@given(cuts=st.lists(st.floats(0, 1), max_size=8))
def test_reading_in_arbitrary_pieces_equals_reading_whole(fixture, home, cuts):
    path = fixture.write(home)
    data, whole = path.read_bytes(), read_one(fixture.agent, home)
    pieces = None
    for end in [*sorted(int(cut * len(data)) for cut in cuts), len(data)]:
        path.write_bytes(data[:end])
        if whole.source.key in (source.key for source in find(fixture.agent, home)):
            pieces = pieces.again() if pieces else Read(whole.source)
    assert same(pieces, whole)


@line_layouts
def test_after_every_line_what_was_read_equals_a_fresh_read(fixture, home):
    path = fixture.write(home)
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"")
    read = read_one(fixture.agent, home)
    for count in range(len(lines)):
        path.write_bytes(b"".join(lines[: count + 1]))
        assert same(read.again(), Read(read.source))


@line_layouts
def test_bad_lines_and_unknown_records_are_counted_and_change_nothing_else(fixture, home):
    path = fixture.write(home)
    clean = read_one(fixture.agent, home)
    first, rest = path.read_bytes().split(b"\n", 1)
    bad = [b"not json", b"[1]", b"\xff\xfe\x00", b'{"type": "from-the-future"}', b"[" * 5000, b""]
    path.write_bytes(b"\n".join([first, *bad, rest]))
    read = read_one(fixture.agent, home)
    assert (read.events, read.skipped) == (clean.events, 5)


@text_layouts
def test_a_file_cut_short_and_regrown_past_its_old_size_is_read_anew(fixture, home):
    fixture.write(home)
    read = read_one(fixture.agent, home)
    for path, data in contents(home).items():
        path.write_bytes(data.replace(b"Why does", b"And now, tell me, why does"))
    assert read.again().texts(Prompt) == ["And now, tell me, why does the 빌드 fail?"]


@text_layouts
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_saved_with_crlf_and_other_encodings_read_the_same(fixture, home, encoding):
    fixture.write(home)
    plain = read_one(fixture.agent, home)
    for path, data in contents(home).items():
        if path.suffix != ".db":
            path.write_bytes(data.decode().replace("\n", "\r\n").encode(encoding))
    assert same(read_one(fixture.agent, home), plain)


@fixtures(".jsonl", ".json")
def test_half_an_emoji_and_broken_utf8_become_replacement_characters(fixture, home):
    fixture.write(home)
    for path, data in contents(home).items():
        path.write_bytes(data.replace(b"Why does", b"\\ud83d \xff Why does"))
    read = read_one(fixture.agent, home)
    assert read.texts(Prompt) == ["\ufffd \ufffd Why does the 빌드 fail?"]
    assert msgspec.msgpack.encode(read.events)


@every_layout
def test_a_deleted_transcript_is_gone(fixture, home):
    path = fixture.write(home)
    read = read_one(fixture.agent, home)
    path.unlink()
    assert read.parser.refresh(read.source) is None
    with pytest.raises(FileNotFoundError):
        read.parser.read(read.source, read.cursor)
    assert not path.exists()


@every_layout
@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_in_place_of_a_transcript_is_named_and_never_opened(fixture, home):
    path = fixture.write(home)
    read, problems = read_one(fixture.agent, home), []
    path.unlink()
    os.mkfifo(path)
    assert find(fixture.agent, home, problems) == []
    assert problems == [f"{path}: not a regular file"]
    with pytest.raises(UnreadableError):
        read.parser.read(read.source)


def test_finding_nothing_imports_no_heavy_library(home):
    code = """
import pathlib, sys
from cockpit.parsers import all_parsers, base
for parser in all_parsers():
    for root in parser.roots(base.Places(pathlib.Path.cwd(), {})):
        list(parser.discover(root, []))
print(*sys.modules)
"""
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "cockpit.parsers.aider" in modules
    assert not {"sqlite3", "ruamel", "zstandard", "textual"} & set(modules)


def test_a_search_imports_no_parser_of_an_absent_agent(home):
    FIXTURES["pi"].write(home)
    code = """
import atexit, runpy, sys
atexit.register(lambda: print(*sys.modules))
sys.argv[1:] = ["search", "libfrob"]
runpy.run_module("cockpit", run_name="__main__")
"""
    output = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8")
    assert "Linked libfrob" in output
    assert re.findall(r"cockpit\.parsers\.(\w+)\.parser\b", output) == ["pi"]


@fixtures(".md", ".txt")
def test_plain_text_saved_with_cr_alone_reads_the_same(fixture, home):
    path = fixture.write(home)
    plain = read_one(fixture.agent, home)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r"))
    assert same(Read(plain.source), plain)
