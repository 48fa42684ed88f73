"""The panes of the main screen. Each draws a part of a snapshot."""
