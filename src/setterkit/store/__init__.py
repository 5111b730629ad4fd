"""Private: the only code that knows paths."""
