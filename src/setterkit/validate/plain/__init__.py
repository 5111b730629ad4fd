"""The reader that defines a valid file. It needs only the standard library."""
