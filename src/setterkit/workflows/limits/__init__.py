"""`tk limits`."""
