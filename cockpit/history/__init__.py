"""The archive of every session, and the search index that is derived from it."""
