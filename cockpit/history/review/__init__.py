"""Looking back: one session's problems, what the person dismissed, and errors that recur."""
