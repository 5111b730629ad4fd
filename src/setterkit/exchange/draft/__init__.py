"""Example inputs -> a draft of their description: first the structure, then a rule for each value."""
