"""Sharing notes through git repositories, with no server."""
