"""What every screen can rely on."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar, cast

from textual import on
from textual.dom import DOMNode
from textual.message import Message
from textual.messages import Prune
from textual.screen import Screen

if TYPE_CHECKING:
    from cockpit.widgets.app import CockpitApp

Result = TypeVar("Result")


class IndexChanged(Message, bubble=False):
    """The indexer's status is new. A watcher on the app would keep a closed screen alive."""


class CockpitNode(DOMNode):
    """A screen, or a part of one that has workers. It gets IndexChanged."""

    is_going = False

    @property
    def cockpit(self) -> CockpitApp:
        return cast("CockpitApp", self.app)

    @on(Prune)
    def _stop_workers(self) -> None:
        """It is closed, or the app ends. An answer on its way would find its widgets gone."""
        self.is_going = True
        self.workers.cancel_node(self)


class CockpitScreen(Screen[Result], CockpitNode):
    def may_close(self) -> bool:
        """False, with a word to the person, while something would be lost."""
        return True
