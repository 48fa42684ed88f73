"""All that is particular to pi."""
