"""Lessons: slips that recur across sessions, as lines for the agents' instructions."""
