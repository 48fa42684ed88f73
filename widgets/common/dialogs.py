"""Small questions: a line of text, a yes, and what to do when a session cannot be continued."""

from __future__ import annotations

from typing import Literal, TypeVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from cockpit.text.display import inert
from cockpit.widgets.common.field import LineField
from cockpit.widgets.common.footer import KeyFooter
from cockpit.widgets.common.keys import bind

Answer = TypeVar("Answer")

_CANCEL = bind("dialog.cancel", "escape", "dismiss", "Cancel", "cancel")


class Dialog(ModalScreen[Answer]):
    """A question at the foot of the screen."""

    DEFAULT_CSS = """
    Dialog { align: center bottom; }
    Dialog ToastRack { dock: top; }
    Dialog Vertical {
        height: auto; max-height: 100%; padding: 0 1;
        border-top: solid $primary; background: $surface;
    }
    """


class LineDialog(Dialog[str | None]):
    BINDINGS = [bind("dialog.accept", "enter", "accept", "Accept", "ok"), _CANCEL]

    def __init__(self, question: str, answer: str = "") -> None:
        super().__init__()
        self._question, self._answer = question, answer

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(Content.styled(inert(self._question), "bold"))
            yield LineField(self._answer)
        yield KeyFooter()

    def action_accept(self) -> None:
        self.dismiss(self.query_one(LineField).value.strip())


class Consent(Dialog[bool]):
    BINDINGS = [bind("dialog.accept", "enter", "dismiss(True)", "Accept", "yes"), _CANCEL]

    def __init__(self, question: str) -> None:
        super().__init__()
        self._question = question

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(Content(inert(self._question)))
        yield KeyFooter()


class NotResumable(Dialog[Literal["paste", "copy"] | None]):
    BINDINGS = [
        bind("instead.paste", "p,enter", "dismiss('paste')", "Tell an agent", "tell"),
        bind("instead.copy", "y,f5", "dismiss('copy')", "Copy it", "copy it"),
        _CANCEL,
    ]

    def __init__(self, reason: str) -> None:
        super().__init__()
        self._reason = reason

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(Content.styled(f"Cannot resume: {inert(self._reason)}.", "bold"))
            yield Static("An excerpt can be given to a running agent instead.")
        yield KeyFooter()
