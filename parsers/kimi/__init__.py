"""All that is particular to Kimi Code."""
