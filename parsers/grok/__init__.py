"""All that is particular to Grok Build."""
