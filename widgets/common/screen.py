"""What every screen can rely on."""

from __future__ import annotations

import sqlite3
from typing import TYPE_CHECKING, TypeVar, cast

from textual.await_complete import AwaitComplete
from textual.screen import Screen

from cockpit.errors import CockpitError

if TYPE_CHECKING:
    from cockpit.widgets.app import CockpitApp

Result = TypeVar("Result")

FAULTS = (CockpitError, OSError, sqlite3.Error)  # of the person's files, and not of the code


class CockpitScreen(Screen[Result]):
    @property
    def cockpit(self) -> CockpitApp:
        return cast("CockpitApp", self.app)

    def dismiss(self, result: Result | None = None) -> AwaitComplete:
        self.workers.cancel_node(self)  # an answer on its way would find its widgets gone
        return super().dismiss(result)

    def may_close(self) -> bool:
        """False, with a word to the person, while something would be lost."""
        return True
