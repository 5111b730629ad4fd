"""`tk export`."""
