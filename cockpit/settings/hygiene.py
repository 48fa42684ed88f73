"""[hygiene]: when to compact."""

from cockpit.settings.table import Table


class HygieneSettings(Table, frozen=True):
    pass
