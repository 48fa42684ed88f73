"""All that is particular to Antigravity."""
