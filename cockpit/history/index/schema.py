"""The fields of the index, and how it is opened."""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import msgspec
import tantivy

from cockpit.history.archive import Archive
from cockpit.history.database import DamagedError, OutdatedError, UnwritableError

VERSION = 3  # raise it with any change to the fields or to what goes in them
_LONGEST_WORD = 130  # bytes; a SHA-512 fits
_DAMAGE_REPORT = "damaged"
_NO_FAULT_OF_ITS_OWN = ("No space left", "StorageFull", "Permission", "Read-only", "File too large")

ANALYZER = (
    tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    .filter(tantivy.Filter.remove_long(_LONGEST_WORD))
    .filter(tantivy.Filter.lowercase())
    .build()
)
TEXT_FIELDS = ("speech", "edit", "input", "output", "pasted")
NEIGHBOURS = ("asked", "before", "after")  # positions of the messages in `window`


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("transcript", indexed=True, fast=True)
    for name in ("start", "stop", "time", *NEIGHBOURS):
        builder.add_integer_field(name, fast=True)
    for name in TEXT_FIELDS:
        builder.add_text_field(name, tokenizer_name="words")
    builder.add_text_field("window", tokenizer_name="words", index_option="freq")
    builder.add_text_field("flags", tokenizer_name="whitespace", index_option="basic")
    builder.add_text_field("role", tokenizer_name="raw", index_option="basic")
    return builder.build()


SCHEMA = _schema()


def current_folder(archive: Archive) -> Path | None:
    """The folder of the index that the archive names. A new one takes over by one commit."""
    name = archive.mark("index")
    folder = archive.paths.index / name
    return folder if name.startswith(f"v{VERSION}-") and folder.is_dir() else None


def refuse_newer_index(archive: Archive) -> None:
    """Raises OutdatedError in a process from before an upgrade, which would find nothing."""
    version = archive.mark("index").partition("-")[0].removeprefix("v")
    if version.isdigit() and int(version) > VERSION:
        raise OutdatedError("a newer cockpit has rebuilt the search index; restart this one")


def open_index(folder: Path, *, create: bool = False) -> tantivy.Index:
    if not create and not os.access(folder, os.W_OK):
        folder = _writable_view(folder)
    index = tantivy.Index(SCHEMA, str(folder)) if create else tantivy.Index.open(str(folder))
    index.config_reader("manual")
    index.register_tokenizer("words", ANALYZER)
    return index


def _writable_view(folder: Path) -> Path:
    """Links to a read-only index's files, in a folder where Tantivy can take its reader's lock."""
    import atexit
    import shutil
    import tempfile

    view = Path(tempfile.mkdtemp(prefix="cockpit-"))
    atexit.register(shutil.rmtree, view, ignore_errors=True)
    for file in folder.iterdir():
        if file.suffix != ".lock":
            (view / file.name).symlink_to(file)
    return view


def verify(folder: Path) -> None:
    """Checks each file's checksum, as Tantivy does not. Raises DamagedError."""
    with watching_for_damage(folder):
        open_index(folder).searcher()
        live = tuple(
            segment["segment_id"].replace("-", "")
            for segment in msgspec.json.decode((folder / "meta.json").read_bytes())["segments"]
        )
        for path in folder.iterdir():
            if path.name.startswith(live):
                with suppress(FileNotFoundError), path.open("rb") as file:  # merged away meanwhile
                    _verify_file(file, path.name)


def _verify_file(file: BinaryIO, name: str) -> None:
    """The file is its content, a JSON footer, the footer's length and four more bytes."""
    import mmap

    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        end = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
        with memoryview(data) as view:
            checksum = zlib.crc32(view[:end])
        if checksum != msgspec.json.decode(data[end:-8]).get("crc"):
            raise ValueError(f"{name} does not match its checksum")


def is_reported_damaged(folder: Path) -> bool:
    return (folder / _DAMAGE_REPORT).exists()


@contextmanager
def watching_for_damage(folder: Path) -> Iterator[None]:
    """Turns Tantivy's ValueErrors and panics into ours, and reports damage to the next writer."""
    try:
        yield
    except BaseException as error:
        if not isinstance(error, ValueError) and type(error).__name__ != "PanicException":
            raise
        cause = " ".join(str(error).split())[:160]
        if any(sign in str(error) for sign in _NO_FAULT_OF_ITS_OWN):
            raise UnwritableError(f"cannot write the search index in {folder}: {cause}") from None
        with suppress(OSError):
            (folder / _DAMAGE_REPORT).touch(0o600)
        raise DamagedError(f"the search index is damaged ({cause})") from None
