"""Figures about one session, derived from its events alone."""
