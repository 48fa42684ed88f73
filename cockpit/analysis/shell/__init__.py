"""Reads shell commands and their output: what ran, what it changed and how it ended."""
