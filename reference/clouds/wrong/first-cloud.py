# expect: WA
"""Counts from the row's first cloud, not from the nearest one."""

height, width = map(int, input().split())
for _ in range(height):
    row = input()
    first = row.find("c")
    waits = [0 if row[x] == "c" else x - first if 0 <= first < x else -1 for x in range(width)]
    print(*waits)
