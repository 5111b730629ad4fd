"""A problem's files and programs, and the verdicts that they give."""
