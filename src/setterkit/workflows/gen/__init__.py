"""`tk gen`: a test set."""
