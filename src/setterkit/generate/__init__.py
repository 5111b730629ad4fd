"""Private: inputs from a description."""
