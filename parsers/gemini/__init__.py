"""All that is particular to Gemini CLI."""
