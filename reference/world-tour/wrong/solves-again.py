# expect: WA
"""Lets a player take a problem that it has already solved."""

n, m = map(int, input().split())
worth = list(map(int, input().split()))
rows = [input() for _ in range(n)]
totals = [i + 1 + sum(worth[j] for j in range(m) if rows[i][j] == "o") for i in range(n)]
for i in range(n):
    best = max(totals[:i] + totals[i + 1 :])
    left = sorted(worth, reverse=True)
    total, taken = totals[i], 0
    for points in left:
        if total > best:
            break
        total += points
        taken += 1
    print(taken)
