"""Private: an output against an answer."""
