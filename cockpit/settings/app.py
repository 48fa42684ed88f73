"""[app]: the screen."""

from cockpit.settings.table import Table


class AppSettings(Table, frozen=True):
    pass
