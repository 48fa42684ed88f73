"""All that is particular to Cline."""
