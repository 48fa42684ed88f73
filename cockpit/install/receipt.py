"""What was there before an install, where the settings files themselves cannot say."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.files import write_atomically
from cockpit.paths import Paths

VERSION = 1


class Replaced(Struct):
    before: Any  # None if the key was missing
    ours: Any


class Receipt(Struct, omit_defaults=True):
    created: list[str] = []  # the file, then the folders made for it
    empty: list[str] = []  # keys, such as hooks.Stop, that were there with nothing in them
    replaced: dict[str, Replaced] = {}  # by key, such as env.NAME


class Receipts(Struct):
    version: int = VERSION
    files: dict[str, Receipt] = {}

    @classmethod
    def load(cls, paths: Paths) -> Receipts:
        try:
            receipts = msgspec.json.decode(_path(paths).read_bytes(), type=cls)
        except FileNotFoundError:
            return cls()
        except msgspec.DecodeError as error:
            raise CockpitError(f"{_path(paths)} is damaged ({error}); move it aside") from None
        if receipts.version > VERSION:
            raise CockpitError(f"a newer cockpit wrote {_path(paths)}; upgrade this one")
        return receipts

    def save(self, paths: Paths) -> None:
        if self.files:
            write_atomically(_path(paths), msgspec.json.format(msgspec.json.encode(self)))
        else:
            _path(paths).unlink(missing_ok=True)


def _path(paths: Paths) -> Path:
    return paths.data / "install.json"
