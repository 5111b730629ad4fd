"""`tk validate` on an upload."""
