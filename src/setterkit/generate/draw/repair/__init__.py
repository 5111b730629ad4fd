"""Moving drawn values until they meet a rule."""
