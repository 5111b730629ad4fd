"""Private: bytes become columns of values, and back."""
