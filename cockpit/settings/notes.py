"""[notes]: trap notes."""

from cockpit.settings.table import CountOrOff, Table


class NotesSettings(Table, frozen=True):
    vault: str = ""  # a folder, or "caveat" for Caveat's own vault; empty for cockpit's
    read_caveat: bool = True
    allow: tuple[str, ...] = ()  # subscriptions whose notes the model may be given
    at_once: CountOrOff = 3  # notes given to the model for one prompt or error
