"""`tk import`."""
