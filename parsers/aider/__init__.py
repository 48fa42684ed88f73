"""All that is particular to aider."""
