"""Key bindings that can be remapped, and that work with a Korean input method on.

In Korean mode the C key sends ㅊ, so each letter is bound with that twin. An input method may also
hold a letter back while it composes, and a text field takes letters for itself, so each action
has a key that is no letter too.
"""

from __future__ import annotations

from collections.abc import Mapping
from itertools import product

from textual.binding import Binding, BindingType
from textual.keys import Keys, format_key, key_to_character

from cockpit.errors import CockpitError

_TWINS = dict(
    zip(
        "qwertyuiopasdfghjklzxcvbnmQWERTOP",
        "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡㅃㅉㄸㄲㅆㅒㅖ",
        strict=True,
    )
)
_NAMES = {"escape": "esc", "enter": "enter", "pageup": "pgup", "pagedown": "pgdn"}
_ARROWS = {"↑": "up", "↓": "down", "←": "left", "→": "right"}

ACTIONS: dict[str, Binding] = {}  # by name, of the screens imported so far


def bind(
    name: str, keys: str, action: str, meaning: str, word: str = "", *, priority: bool = False
) -> BindingType:
    """A binding, as in `bind("review.dismiss", "d,delete", "dismiss", "Mark as seen", "seen")`.

    `name` is what [app.keys] remaps. Help shows every key and the `meaning`. With a `word`, the
    first key is in the footer too.
    """
    if all(len(key) == 1 and key.isalpha() for key in keys.split(",")):
        raise ValueError(f"{name} needs a key that is not a letter")
    ACTIONS[name] = Binding(
        _with_twins(keys),
        action,
        word or name,
        bool(word),
        priority=priority,
        tooltip=meaning,
        id=name,
    )
    return ACTIONS[name]


def page_keys(screen: str, what: str) -> list[BindingType]:
    """The bindings that scroll a screen's text, wherever the focus is."""
    down = f"{screen}.page_down", "space,pagedown", "page(1)", f"Scroll {what} down"
    up = f"{screen}.page_up", "b,pageup", "page(-1)", f"Scroll {what} up"
    return [bind(*down, priority=True), bind(*up, priority=True)]


def _with_twins(keys: str) -> str:
    named = [_spelled(key.strip()) for key in keys.split(",")]
    return ",".join(dict.fromkeys([*named, *(_TWINS[key] for key in named if key in _TWINS)]))


def _spelled(key: str) -> str:
    """Textual's name for it, also when it is written as help shows it."""
    if len(key) == 1:
        return _ARROWS.get(key, key)
    *modifiers, last = key.lower().replace("^", "ctrl+").split("+")
    last = next((name for name, label in _NAMES.items() if label == last), _ARROWS.get(last, last))
    return "+".join([*modifiers, last])


def _is_key(key: str) -> bool:
    *modifiers, last = key.split("+") if len(key) > 1 else [key]
    is_named = last in tuple(Keys) or key_to_character(last) is not None
    return is_named and set(modifiers) <= {"ctrl", "shift", "alt", "super"}


def is_twin(key: str) -> bool:
    return key in _TWINS.values()


def keymap(remapped: Mapping[str, str]) -> dict[str, str]:
    """The person's [app.keys] as Textual takes them, and what these leave to the other actions."""
    keys = {name: ",".join(_keys_of(name, remapped)) for name in ACTIONS} if remapped else {}
    return {name: own for name, own in keys.items() if own != ACTIONS[name].key}


def check_keys(remapped: Mapping[str, str]) -> None:
    """Raises CockpitError for an action that no screen has, or a key that is unknown or taken."""
    if not remapped.keys() <= ACTIONS.keys():
        _refuse_unknown(remapped)
    for name, keys in remapped.items():
        if wrong := sorted(key for key in _key_set(keys) if not _is_key(key)):
            raise CockpitError(f"app.keys.{name}: {wrong[0]} is no key; try x, ctrl+x, f2 or enter")
    for name, other in product(remapped, ACTIONS):
        shared = _key_set(remapped[name]) & _key_set(remapped.get(other) or ACTIONS[other].key)
        cannot_yield = other in remapped or not _keys_of(other, remapped)
        if shared and _are_rivals(name, other) and cannot_yield:
            raise CockpitError(f"app.keys.{name}: {min(shared)} is the key of {other}")


def _keys_of(name: str, remapped: Mapping[str, str]) -> list[str]:
    """A default gives way to the person's choice, so a new action breaks no one's settings."""
    if name in remapped:
        return _with_twins(remapped[name]).split(",")
    taken = {k for other in remapped if _are_rivals(name, other) for k in _key_set(remapped[other])}
    return [key for key in ACTIONS[name].key.split(",") if key not in taken]


def _are_rivals(name: str, other: str) -> bool:
    """Two that share a key by default belong to different panes, or are one."""
    is_same_screen = name.rpartition(".")[0] == other.rpartition(".")[0]
    return is_same_screen and not _key_set(ACTIONS[name].key) & _key_set(ACTIONS[other].key)


def _key_set(keys: str) -> set[str]:
    return set(_with_twins(keys).split(","))


def _refuse_unknown(remapped: Mapping[str, str]) -> None:
    import pkgutil
    from difflib import get_close_matches
    from importlib import import_module

    package = import_module("cockpit.widgets")
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        import_module(module.name)
    for name in sorted(remapped.keys() - ACTIONS.keys()):
        close = get_close_matches(name, ACTIONS, 1)
        hint = f"did you mean {close[0]}?" if close else "the app's help names each action"
        raise CockpitError(f"unknown key app.keys.{name}; {hint}")


def key_labels(name: str, remapped: Mapping[str, str]) -> list[str]:
    """An action's keys as a person would write them, without the twins."""
    keys = _keys_of(name, remapped)
    return [key_label(key) for key in keys if not is_twin(key)] or keys


def key_label(key: str) -> str:
    *modifiers, last = key.split("+") if len(key) > 1 else [key]
    label = _NAMES.get(last) or format_key(last)
    return "+".join([*modifiers, label]).replace("ctrl+", "^")
