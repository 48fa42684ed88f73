"""[briefs]: the guard on task briefs."""

from cockpit.settings.table import Table


class BriefSettings(Table, frozen=True):
    pass
