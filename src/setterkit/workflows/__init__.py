"""Private: whole jobs, each returning a record."""
