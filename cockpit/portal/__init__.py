"""A read-only view of the notes, for a browser on the same machine."""
