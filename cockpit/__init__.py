"""A terminal cockpit beside a coding agent. The hook imports this file, so it imports nothing."""

__version__ = "0.2.0"
