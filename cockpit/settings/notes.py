"""[notes]: trap notes."""

from cockpit.settings.table import Table


class NotesSettings(Table, frozen=True):
    pass
