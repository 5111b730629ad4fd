"""Private: records become HTML."""
