"""The small process that starts programs, limits them and measures them; in the sandbox it is process 1.

A program's peak memory starts from its parent's, so this must stay small: it is imported apart from
`setterkit`, and uses the bare C modules (`_socket`, `_signal`) in place of their Python wrappers.
"""
