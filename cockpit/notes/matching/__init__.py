"""Pure rules for whether a prompt or an error is about a note."""
