"""Private: an input against its description."""
