"""The Textual app. Widgets draw immutable snapshots and post what the person wants."""
