"""The search, set up with a problem's programs."""
