"""A problem's statements, with their samples."""
