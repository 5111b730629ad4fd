"""`tk stress` and `tk shrink`."""
