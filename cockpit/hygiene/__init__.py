"""When to compact, and how to lose nothing by it."""
