"""The words of `graph:`, one to a module, and the edges as they are shown to them."""
