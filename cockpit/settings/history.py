"""[history]: what is read and kept."""

from cockpit.settings.table import Table


class HistorySettings(Table, frozen=True):
    roots: tuple[str, ...] = ()  # more folders to look in, each as if it were a home folder
    exclude: tuple[str, ...] = ()  # projects never to keep: names, paths or globs
