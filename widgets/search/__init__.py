"""Searching history and notes as you type."""
