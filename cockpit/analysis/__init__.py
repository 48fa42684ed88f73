"""Pure folds over a session's events: no files, no clock, no agent's format."""

VERSION = 2  # of all that this package gives. Raise it, and what is stored is derived again.
