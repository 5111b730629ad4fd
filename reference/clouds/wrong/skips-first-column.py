# expect: WA
"""Looks back for a cloud, but stops before the first column."""

height, width = map(int, input().split())
for _ in range(height):
    row = input()
    waits = []
    for x in range(width):
        cloud = row.rfind("c", 1, x + 1)
        waits.append(0 if row[x] == "c" else x - cloud if cloud >= 0 else -1)
    print(*waits)
