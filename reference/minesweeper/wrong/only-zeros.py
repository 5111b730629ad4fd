# expect: WA, score 7
"""Assumes that there are no mines. Earns that subtask and one sample: 7 points."""

print("0" * int(input()))
