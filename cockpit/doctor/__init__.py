"""Checks of all that cockpit depends on. Each fault comes with the way to mend it."""
