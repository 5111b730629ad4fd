# expect: WA
"""Is off by one at the right end, so the last cell is never counted as a neighbour."""

n = int(input())
row = "." + input() + "."
hints = []
for i in range(1, n + 1):
    if row[i] == "*":
        hints.append("*")
    else:
        hints.append(str((row[i - 1] == "*") + (i + 1 < n and row[i + 1] == "*")))
print("".join(hints))
