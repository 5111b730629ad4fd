"""A description from a statement: its sections, its formulas, and the order in which it names values."""
