"""Each empty cell looks at its two neighbours; an empty cell pads each end. O(n)."""

n = int(input())
row = "." + input() + "."
hints = []
for i in range(1, n + 1):
    if row[i] == "*":
        hints.append("*")
    else:
        hints.append(str((row[i - 1] == "*") + (row[i + 1] == "*")))
print("".join(hints))
