"""Pure functions over text, shared by search, notes, hooks and screens."""
