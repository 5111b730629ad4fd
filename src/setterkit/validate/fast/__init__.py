"""The twins of `plain` that work on whole columns."""
