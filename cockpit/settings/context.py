"""[context]: the window and the zones of the meter."""

import re

from cockpit.settings.table import Count, Table


def parse_level(level: str | int, window: int) -> int:
    """The tokens that a level such as "25%", "147k", "1m" or 50000 stands for in a window."""
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([%km]?)", str(level).strip().lower())
    if match:
        amount, unit = float(match[1]), match[2]
        if unit == "%" and 0 < amount <= 100:
            return round(amount * window / 100)
        tokens = round(amount * {"k": 1000, "m": 1_000_000}.get(unit, 1))
        if unit != "%" and tokens >= 1000:
            return tokens
    raise ValueError(f'{level!r} is neither a share such as "25%" nor tokens such as "50k"')


class ContextSettings(Table, frozen=True):
    declining: str | int = "25%"
    collapse: str | int = "73%"
    windows: dict[str, Count] = {}  # tokens, by model or by agent

    def __post_init__(self) -> None:
        declining, collapse = (parse_level(x, 200_000) for x in (self.declining, self.collapse))
        same_unit = ("%" in str(self.declining)) == ("%" in str(self.collapse))
        if same_unit and declining > collapse:
            raise ValueError("declining must not come after collapse")
