"""How strong a test set is."""
