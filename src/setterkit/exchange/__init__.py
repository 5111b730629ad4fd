"""Private: other judges' package formats."""
