"""Private: the commands; the only code that prints."""
