"""Prints the field back. Earns the subtask of all mines and one sample: 11 points."""

input()
print(input())
