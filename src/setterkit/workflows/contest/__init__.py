"""`tk contest`."""
