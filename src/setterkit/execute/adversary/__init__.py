"""Runs a program against an opponent that decides its comparisons, to find the order that slows it most."""
