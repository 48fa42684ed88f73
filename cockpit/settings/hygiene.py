"""[hygiene]: when to advise a compaction, and where checkpoints go."""

from typing import Annotated

from msgspec import Meta

from cockpit.settings.context import parse_level
from cockpit.settings.table import CountOrOff, Table

Minutes = Annotated[float, Meta(ge=0)]  # 0 turns the behaviour off


class HygieneSettings(Table, frozen=True):
    compact_calls: CountOrOff = 50
    repeat_calls: CountOrOff = 25
    compact_minutes: Minutes = 30
    compact_context: str | int = "50%"  # a share or tokens; 0 turns it off
    session_minutes: Minutes = 45
    research_calls: CountOrOff = 15
    advise_on_collapse: bool = True
    advise_on_degradation: bool = True
    quiet_minutes: Minutes = 10  # between two pieces of advice on the agent's screen
    checkpoint_path: str = ""  # inside the project; empty for the data folder
    checkpoint_after_compaction: bool = True
    checkpoint_characters: Annotated[int, Meta(ge=500, le=9000)] = 4000  # given to the model

    def __post_init__(self) -> None:
        if self.compact_context:
            parse_level(self.compact_context, 200_000)
