"""Whole columns in NumPy: scanning, drawing, evaluating and formatting."""
