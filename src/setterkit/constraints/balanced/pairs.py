"""Each opening bracket, and the one that closes it."""

PAIRS = {"(": ")", "[": "]", "{": "}"}
