"""Reading a session: its turns, its matches, and what can be done with it."""
