# expect: WA
"""Has room for 99 999 cells, as an array of 100 000 with an end mark does."""

n = int(input())
row = "." + input() + "."
hints = []
for i in range(1, min(n + 1, 100_000)):
    if row[i] == "*":
        hints.append("*")
    else:
        hints.append(str((row[i - 1] == "*") + (row[i + 1] == "*")))
print("".join(hints))
