"""No two items are equal."""
