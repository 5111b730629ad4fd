"""Private: compile programs, and run them under limits."""
