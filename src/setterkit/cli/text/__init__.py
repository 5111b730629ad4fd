"""Records in words, for a terminal."""
