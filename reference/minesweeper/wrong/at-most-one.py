# expect: WA
"""Says whether there is a mine beside a cell, not how many."""

n = int(input())
row = "." + input() + "."
hints = []
for i in range(1, n + 1):
    if row[i] == "*":
        hints.append("*")
    else:
        hints.append("1" if "*" in (row[i - 1], row[i + 1]) else "0")
print("".join(hints))
