"""`tk run`."""
