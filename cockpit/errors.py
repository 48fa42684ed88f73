"""Faults that the person can mend."""


class CockpitError(Exception):
    """Its message is one line that names the cause. The CLI prints it and exits 1."""
