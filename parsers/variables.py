"""Which of the environment's variables move an agent's store, found by asking the parsers."""

from __future__ import annotations

from collections import UserDict

from msgspec.structs import replace

from cockpit.parsers import all_parsers
from cockpit.parsers.base import Places


def moving_variables(places: Places) -> dict[str, str]:
    """Those that are set, with their values."""
    used: dict[str, str] = {}

    class Watched(UserDict[str, str]):
        def __getitem__(self, name: str) -> str:
            if value := self.data[name]:
                used[name] = value
            return value

    for parser in all_parsers():
        parser.roots(replace(places, environ=Watched(places.environ)))
    return used
