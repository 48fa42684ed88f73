"""All that is particular to Hermes."""
