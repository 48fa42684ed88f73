"""Help: the keys of the screen below, and what its marks mean."""

from __future__ import annotations

from typing import Any

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Static

from cockpit.widgets.common.footer import KeyFooter, bindings_by_action
from cockpit.widgets.common.keys import bind, is_twin, key_label
from cockpit.widgets.common.lines import muted
from cockpit.widgets.common.parts import Page

_NAMES_FROM = 70  # columns, to show what [app.keys] calls each action


class HelpScreen(Screen[None]):
    """Lists keys, and the nearest HELP above the focus: lines of a mark, two spaces, a meaning."""

    DEFAULT_CSS = """
    HelpScreen Static { max-width: 100; margin-bottom: 1; }
    HelpScreen .heading { color: $text-primary; text-style: bold; margin: 0; }
    """
    BINDINGS = [bind("help.close", "escape,q,?,f1", "dismiss", "Go back", "back")]

    def __init__(self, about: Screen[Any]) -> None:
        super().__init__()
        actions = [keys for _, keys in bindings_by_action(about) if keys[0].id]
        self._keys = [(_labels(keys), keys[0].tooltip, keys[0].id or "") for keys in actions]
        nodes = about.focused.ancestors_with_self if about.focused else [about]
        marks = next(filter(None, (node.HELP for node in nodes)), "")
        parts = [line.partition("  ") for line in marks.strip().splitlines()]
        self._marks = [(mark, meaning.strip(), "") for mark, _, meaning in parts]

    def compose(self) -> ComposeResult:
        with Page():
            for heading, rows in (("Keys", self._keys), ("On the screen", self._marks)):
                if rows:
                    yield Static(heading, classes="heading")
                    yield Static(_table(rows, with_names=self.app.size.width >= _NAMES_FROM))
            advice = "With a Korean input method on, the same keys work. Change them in [app.keys]."
            yield Static(muted(advice))
        yield KeyFooter()


def _labels(keys: list[Binding]) -> str:
    return " ".join(key_label(binding.key) for binding in keys if not is_twin(binding.key))


def _table(rows: list[tuple[str, str, str]], *, with_names: bool) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", max_width=11)
    for label, meaning, name in rows:
        cells = [Text(label), Text(meaning), Text(name, "dim")]
        table.add_row(*cells[: 3 if with_names else 2])
    return table
