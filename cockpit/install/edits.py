"""Planning the change to one settings file, and then making it."""

from __future__ import annotations

import copy
import difflib
from contextlib import suppress
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path
from typing import Literal

from msgspec import Struct

from cockpit.errors import CockpitError
from cockpit.files import write_atomically
from cockpit.install.config_file import Config, UnfitError
from cockpit.install.part import Choices
from cockpit.install.receipt import Receipt, Receipts
from cockpit.install.targets import Target
from cockpit.paths import Paths
from cockpit.text.saved import SavedText
from cockpit.text.secrets import redact

_BACKUPS_KEPT = 10  # of each file, besides the first


class Change(Struct, frozen=True):
    part: str
    action: Literal["added", "updated", "removed", "unchanged", "not added"]
    remark: str


class FileEdit(Struct, frozen=True):
    """What is to become of one file. Nothing is written until `apply`."""

    target: Target
    saved: SavedText
    text: str
    receipt_before: Receipt
    receipt: Receipt
    is_removal: bool

    @property
    def is_needed(self) -> bool:
        return self.text != self.saved.text

    def changes(self, config: Config) -> list[Change]:
        """How `config` differs from the file as it was, part by part."""
        before = self.target.file.parse(self.saved.text)
        changes = []
        for part in self.target.parts:
            old, new = part.ours(before, self.receipt_before), part.ours(config, self.receipt)
            remark = "" if self.is_removal else part.remark(config, self.receipt)
            if old and new:
                changes.append(Change(part.name, "unchanged" if old == new else "updated", remark))
            elif old or new:
                changes.append(Change(part.name, "added" if new else "removed", remark))
            elif remark:
                changes.append(Change(part.name, "not added", remark))
        return changes

    def diff(self) -> list[str]:
        old, new = (redact(text).splitlines() for text in (self.saved.text, self.text))
        return list(difflib.unified_diff(old, new, n=1, lineterm=""))[2:]

    def apply(self, agent: str, paths: Paths) -> Path | None:
        """Writes the change. Returns the backup, if there was a file to back up."""
        if not self.is_needed:
            return None
        backup = _back_up(self.saved, paths.backups / agent)
        receipts, key = Receipts.load(paths), str(self.saved.path)
        if self.is_removal:
            self.saved.replace(self.text)
            created, is_emptied = self.receipt.created, self.text.strip() in ("", "{}")
            if self.target.file.syntax == "text" or (created and is_emptied):
                _delete_created(self.saved.path, created[1:])
            receipts.files.pop(key, None)
            receipts.save(paths)
        else:
            # The receipt goes first, so that no change is ever made without one.
            Receipts(files=receipts.files | {key: self.receipt}).save(paths)
            try:
                self.saved.replace(self.text)
            except (OSError, CockpitError):
                receipts.save(paths)
                raise
        return backup


def plan(target: Target, receipts: Receipts, choices: Choices | None) -> FileEdit:
    """An install with `choices`, or a removal without."""
    file, saved = target.file, SavedText.load(target.file.path)
    before = file.parse(saved.text)
    receipt_before = receipts.files.get(str(file.path)) or _first_receipt(file.path, before)
    config, receipt = copy.deepcopy(before), copy.deepcopy(receipt_before)
    try:
        for part in target.parts:
            if choices is None:
                part.remove(config, receipt)
            else:
                part.add(config, receipt, choices)
    except UnfitError as error:
        raise CockpitError(f"{file.path}: {error}") from None
    text = saved.text
    if config != before:
        saved.check_writable()
        text = file.rewrite(text, config)
        file.parse(text)  # never write what the agent could not read
    return FileEdit(target, saved, text, receipt_before, receipt, is_removal=choices is None)


def plan_removal(target: Target, receipts: Receipts) -> FileEdit | None:
    """The edit that takes cockpit out, if it is in. A file that never names it is not parsed."""
    if not names_cockpit(target.file.path) and str(target.file.path) not in receipts.files:
        return None
    edit = plan(target, receipts, None)
    return edit if edit.is_needed else None


def names_cockpit(path: Path) -> bool:
    """Whether the file mentions cockpit, in any encoding and however broken it is."""
    return path.is_file() and b"cockpit" in path.read_bytes().replace(b"\0", b"")


def _first_receipt(path: Path, config: Config) -> Receipt:
    missing = takewhile(lambda x: not x.exists() and not x.is_symlink(), (path, *path.parents))
    hooks = config["hooks"] if isinstance(config.get("hooks"), dict) else {}
    empty = [key for key, value in config.items() if value == {}]
    empty += [f"hooks.{event}" for event, groups in hooks.items() if groups == []]
    return Receipt(created=list(map(str, missing)), empty=empty)


def _delete_created(file: Path, folders: list[str]) -> None:
    with suppress(OSError):  # a folder that holds something else by now
        if not file.is_symlink():
            file.unlink()
        for folder in folders:
            Path(folder).rmdir()


def _back_up(saved: SavedText, folder: Path) -> Path | None:
    if saved.data is None:
        return None
    name = saved.path.name.lstrip(".")
    backup = folder / f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}-{name}"
    write_atomically(backup, saved.data)
    for old in sorted(folder.glob(f"*-{name}"))[1:-_BACKUPS_KEPT]:
        old.unlink(missing_ok=True)
    return backup
