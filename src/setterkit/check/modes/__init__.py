"""The ways to compare an output."""
