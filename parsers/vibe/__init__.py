"""All that is particular to Mistral Vibe."""
