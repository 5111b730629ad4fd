"""The words of `points:`, one to a module, and the geometry that they share."""
