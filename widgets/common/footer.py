"""The line of keys at the foot of a screen."""

from __future__ import annotations

from typing import Any

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.dom import DOMNode
from textual.reactive import reactive
from textual.screen import Screen
from textual.widget import Widget

from cockpit.widgets.common.keys import key_label

_GAP = 2


def bindings_by_action(screen: Screen[Any]) -> list[tuple[DOMNode, list[Binding]]]:
    """The keys that work now, those of one action together, nearest to the focus first."""
    actions: dict[tuple[DOMNode, str], list[Binding]] = {}
    for node, binding, enabled, _ in screen.active_bindings.values():
        if enabled:
            actions.setdefault((node, binding.action), []).append(binding)
    return sorted(((node, keys) for (node, _), keys in actions.items()), key=_rank)


def _rank(action: tuple[DOMNode, list[Binding]]) -> tuple[int, int]:
    node, (binding, *_) = action
    names = [own.id for own in node.BINDINGS if isinstance(own, Binding)]
    return -len(node.ancestors), names.index(binding.id) if binding.id in names else -1


class KeyFooter(Widget):
    """Shows as many keys as fit, in the order that they are bound, and always the one for help."""

    ALLOW_SELECT = False
    DEFAULT_CSS = """
    KeyFooter { dock: bottom; height: 1; padding: 0 1; background: $footer-background; }
    """

    omitted = reactive[tuple[str, ...]](())  # by name: keys that work, but would be of no use now

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        return Content(" " * _GAP).join(hint for _, hint in self._hints())

    def on_click(self, event: events.Click) -> None:
        edge = self.gutter.left
        for key, hint in self._hints():
            edge += hint.cell_length + _GAP
            if event.x < edge:
                self.app.simulate_key(key)
                return

    def _hints(self) -> list[tuple[str, Content]]:
        firsts = (keys[0] for _, keys in bindings_by_action(self.screen))
        shown = [binding for binding in firsts if binding.show and binding.id not in self.omitted]
        room = self.size.width + _GAP
        fitting = {}
        for binding in sorted(shown, key=lambda binding: binding.id != "help"):
            label = binding.key_display or key_label(binding.key)
            hint = Content.assemble(
                (label, "bold $footer-key-foreground"),
                (f" {binding.description}", "$footer-description-foreground"),
            )
            if hint.cell_length + _GAP <= room:
                room -= hint.cell_length + _GAP
                fitting[binding] = hint
        in_order = sorted(fitting, key=lambda binding: binding.id == "help")
        return [(binding.key, fitting[binding]) for binding in in_order]
