"""Sessions as they are now: transcripts, state files and presence, merged into snapshots."""
