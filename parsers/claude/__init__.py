"""All that is particular to Claude Code."""
