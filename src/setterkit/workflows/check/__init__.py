"""`tk check` on many outputs."""
