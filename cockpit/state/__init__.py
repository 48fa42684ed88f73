"""The files that the hook shares with the rest: what it knows of each session, and its logs."""
