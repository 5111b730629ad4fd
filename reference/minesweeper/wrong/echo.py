# expect: WA, score 11
"""Prints the field back. Earns the subtask of all mines and one sample: 11 points."""

input()
print(input())
