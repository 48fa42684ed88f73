"""All that is particular to Continue."""
