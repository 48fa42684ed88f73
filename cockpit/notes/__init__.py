"""Trap notes: Markdown files in Caveat's format, and all that is derived from them."""

OWN = "own"  # the source of the person's own notes
