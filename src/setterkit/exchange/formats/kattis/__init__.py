"""Kattis's problem package format."""
