"""All that is particular to Kilo."""
