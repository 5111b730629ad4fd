"""The three ways to call `tk check`."""
