"""What the tables of the settings file have in common."""

from typing import Annotated

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=1)]
CountOrOff = Annotated[int, Meta(ge=0)]  # 0 turns the behaviour off


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass
