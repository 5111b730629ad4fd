"""Drawing one input, a column at a time."""
