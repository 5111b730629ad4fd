"""What a set of tests reaches: bounds and families."""
