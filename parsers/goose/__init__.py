"""All that is particular to Goose."""
