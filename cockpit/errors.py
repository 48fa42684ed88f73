"""Faults that the person can mend."""


class CockpitError(Exception):
    """A fault that the person can mend. The CLI prints its one-line message and exits 1."""
