"""No file makes a parser raise anything unforeseen, or give events that cannot be stored."""

import json
import re
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cockpit.model import Event, SessionInfo
from cockpit.parsers import parser_for
from cockpit.parsers.base import Places, Source, UnreadableError
from support.stores import FIXTURES, Read, find, write_file

pytestmark = pytest.mark.parametrize("fixture", FIXTURES.values(), ids=FIXTURES)

ODD_VALUES = [
    *("null", "true", "-1", "0.5", "1e300", str(10**30), '""', '"x"', r'"\u0000/../\ud800"'),
    *(
        "[]",
        "{}",
        "[null, 1, [], {}]",
        '{"text": 1, "type": [], "id": {}}',
        '"0001-01-01T00:00+23:59"',
    ),
    *("[" * 1000 + "]" * 1000, '{"a":' * 5000 + "1" + "}" * 5000),
]


def value_spans(text):
    """Where each JSON value of a file is, at any depth, also inside SQL."""
    decoder, spans = json.JSONDecoder(), []
    for start in re.finditer(r'(?m)^(?=[\[{])|": |\[|, |\(', text):
        with suppress(ValueError):
            spans.append((start.end(), decoder.raw_decode(text, start.end())[1]))
    return spans


def check_all(agent, home):
    for source in find(agent, home):
        assert msgspec.msgpack.decode(msgspec.msgpack.encode(source), type=Source) == source
        try:
            read = Read(source).again()
        except (OSError, UnreadableError):
            continue
        stored = msgspec.msgpack.encode((read.info, read.events))
        kept = msgspec.msgpack.decode(stored, type=tuple[SessionInfo, list[Event]])
        assert kept == (read.info, read.events)
        if usage := read.tally.usage:
            assert parser_for(agent).scale(usage, Places(home, {}), read.info.cwd).window > 0


def write_changed(path, text, span, value):
    if path.suffix == ".sql" and text[: span[0]].count("'") % 2 == 0:
        value = "'" + value + "'"  # a column, not a part of the JSON in one
    write_file(path, text[: span[0]] + value + text[span[1] :])


def test_values_of_the_wrong_type_or_depth_do_no_harm(fixture, home):
    places = [(name, span) for name, text in fixture.files.items() for span in value_spans(text)]
    fixture.write(home)
    for number, (name, span) in enumerate(places or [(next(iter(fixture.files)), (0, 0))]):
        if "INTEGER PRIMARY KEY" not in fixture.files[name]:
            write_changed(
                home / name, fixture.files[name], span, ODD_VALUES[number % len(ODD_VALUES)]
            )
            check_all(fixture.agent, home)
            write_file(home / name, fixture.files[name])


@settings(max_examples=8)
@given(st.data())
def test_junk_spliced_into_any_file_does_no_harm(fixture, home, data):
    fixture.write(home)
    path = home / data.draw(st.sampled_from(list(fixture.files))).removesuffix(".sql")
    content = path.read_bytes()
    start, other = (data.draw(st.integers(0, len(content))) for _ in range(2))
    junk = data.draw(st.binary(max_size=40) | st.just(content[other : other + 200]))
    path.write_bytes(content[:start] + junk + content[start + data.draw(st.integers(0, 40)) :])
    check_all(fixture.agent, home)


@pytest.mark.parametrize("cursor", [{}, {"offset": "far"}, {"state": [], "info": 1}])
def test_a_cursor_that_makes_no_sense_gives_a_whole_read(fixture, home, cursor):
    fixture.write(home)
    read = Read(find(fixture.agent, home)[0])
    reading = read.parser.read(read.source, (read.cursor or {}) | cursor if cursor else cursor)
    assert (reading.replaces, reading.events) == (True, read.events)
