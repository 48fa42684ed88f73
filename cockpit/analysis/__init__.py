"""Pure folds over a session's events: no files, no clock, no agent's format."""
