"""[briefs]: the guard on task briefs."""

from cockpit.settings.table import CountOrOff, Table


class BriefSettings(Table, frozen=True):
    warn_characters: CountOrOff = 3000  # a brief of this size or more is too long
    warn_mixed: bool = True  # when it asks for both research and implementation
