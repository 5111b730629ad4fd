"""A problem's statement."""
