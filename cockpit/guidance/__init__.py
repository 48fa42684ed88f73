"""What keeps a session on course: checkpoints, handoffs and rules."""
