"""One watcher per kind of episode."""
