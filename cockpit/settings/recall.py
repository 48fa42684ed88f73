"""[recall]: what the model is given from history."""

from cockpit.settings.table import Table


class RecallSettings(Table, frozen=True):
    pass
