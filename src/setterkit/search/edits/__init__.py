"""The edits that the search makes."""
