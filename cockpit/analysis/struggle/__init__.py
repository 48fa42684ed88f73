"""Finds struggle, and what ended it, in a session's events. Pure and incremental.

The hook imports this package, so patterns are kept as strings and compiled at first use.
"""
