"""The brackets of a string match."""
