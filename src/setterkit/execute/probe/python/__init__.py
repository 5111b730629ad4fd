"""The probe for Python: the syntax tree is rewritten, and one process makes every run."""
