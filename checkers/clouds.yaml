# The statement forbids a space at either end of a line, so nothing is allowed.
mode: exact
