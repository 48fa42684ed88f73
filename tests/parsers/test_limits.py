"""A transcript past a limit is refused with its cause, and the others are still read."""

import pytest
import zstandard

from cockpit.model import Reply
from cockpit.parsers.base import UnreadableError
from cockpit.parsers.shared import documents, lines
from support.stores import FIXTURES, read_one, write_file


def compressed(path, data):
    path.unlink()
    path.with_name(f"{path.name}.zst").write_bytes(zstandard.compress(data, 1))


def test_a_compressed_transcript_that_grows_too_much_is_refused(home, monkeypatch):
    monkeypatch.setattr(lines, "_ALWAYS_UNPACKED", 2**20)
    path = FIXTURES["codex"].write(home)
    compressed(path, path.read_bytes() + b"{}\n" * 2**21)
    with pytest.raises(UnreadableError, match="unpacks to over the limit of 1 MB"):
        read_one("codex", home)


def test_only_an_unbroken_run_of_lines_with_no_record_is_refused(home, monkeypatch):
    monkeypatch.setattr(lines, "_MOST_BAD_LINES", 10)
    path = FIXTURES["pi"].write(home)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\n" * 10))
    assert read_one("pi", home).texts(Reply) == ["Linked libfrob."]
    path.write_bytes(b"\nx\n" * 10)
    with pytest.raises(UnreadableError, match="10 lines with no record"):
        read_one("pi", home)


def test_a_huge_document_is_refused_unread(home):
    with FIXTURES["cline"].write(home).open("r+b") as file:
        file.truncate(documents.DOCUMENT_LIMIT + 1)
    with pytest.raises(UnreadableError, match="over the limit of 512 MB"):
        read_one("cline", home)


@pytest.mark.parametrize(("agent", "module"), [("cline", documents), ("pi", lines)])
def test_running_out_of_memory_refuses_that_transcript(home, monkeypatch, agent, module):
    def exhaust(data):
        raise MemoryError

    FIXTURES[agent].write(home)
    monkeypatch.setattr(module, "loads", exhaust)
    with pytest.raises(UnreadableError, match="memory"):
        read_one(agent, home)


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.toml", "a = " + "[" * 3000), ("a.yaml", "a: [b"), ("a.yaml", "a: b\n" + "#" * 2**20)],
    ids=["deep", "broken", "huge"],
)
def test_settings_that_cannot_be_read_count_as_none(home, name, text):
    assert documents.read_settings(write_file(home / name, text)) == {}
