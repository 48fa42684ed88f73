"""Wiring cockpit into the agents' own settings, and taking it out again."""
