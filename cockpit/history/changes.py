"""Tells which sources changed since they were read. That takes none of the code that reads them."""

from __future__ import annotations

from collections.abc import Iterable

from cockpit.history.archive import Archive
from cockpit.history.tombstones import hashed
from cockpit.parsers import parser_for
from cockpit.parsers.base import Source

NO_CONVERSATION = "it holds no conversation"
# The verdicts that are no fault. Any other names what is wrong with the file.
HARMLESS = ("", NO_CONVERSATION, "excluded", "forgotten")


def source_key(source: Source) -> str:
    return hashed(f"{source.agent} {source.key}")


def stamp_of(source: Source) -> str:
    return f"{parser_for(source.agent).version} {source.stamp}"


def changed(archive: Archive, sources: Iterable[Source]) -> list[Source]:
    stamps = dict(archive.rows("SELECT key, stamp FROM sources"))
    return [source for source in sources if stamps.get(source_key(source)) != stamp_of(source)]


def unread(archive: Archive, sources: Iterable[Source]) -> list[str]:
    """Those that gave nothing when they were last read, each with the cause."""
    rows = archive.rows("SELECT key, verdict FROM sources WHERE verdict != ''")
    faults = {key: verdict for key, verdict in rows if verdict not in HARMLESS}
    keys = {source_key(source): source for source in sources} if faults else {}
    return [f"{keys[key].path}: {verdict}" for key, verdict in faults.items() if key in keys]
