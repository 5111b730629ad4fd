"""The NumPy twins of the modes, for large outputs."""
