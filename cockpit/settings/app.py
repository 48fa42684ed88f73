"""[app]: the screen."""

from typing import Literal

from cockpit.settings.table import Count, CountOrOff, Table


class AppSettings(Table, frozen=True):
    theme: str = ""  # until one is chosen in the app
    alert: Literal["off", "bell", "notification", "both"] = "off"  # on stuck or waiting
    recent_hours: Count = 12  # how long a session that does not run stays listed
    review_days: CountOrOff = 14  # and how long, if it has something to review
    max_sessions: Count = 30  # followed at once, besides those known to run
    keys: dict[str, str] = {}  # by action, such as compact = "x"

    def __post_init__(self) -> None:
        for action, keys in self.keys.items():
            if not all(key.strip() for key in keys.split(",")):
                raise ValueError(f'keys.{action} needs keys such as "x" or "x,ctrl+x"')
