"""Polygon's packages, both ways."""
