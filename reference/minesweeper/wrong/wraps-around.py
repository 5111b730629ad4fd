# expect: WA
"""Takes the last cell for the left neighbour of the first, as index -1 does."""

n = int(input())
field = input()
row = field[-1] + field + "."
hints = []
for i in range(1, n + 1):
    if row[i] == "*":
        hints.append("*")
    else:
        hints.append(str((row[i - 1] == "*") + (row[i + 1] == "*")))
print("".join(hints))
