"""Making values differ."""
