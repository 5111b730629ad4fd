"""`tk new`."""
