"""Closed ranges do not meet."""
