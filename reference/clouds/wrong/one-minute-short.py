# expect: WA
"""Moves the clouds for at most 98 minutes, one too few to cross the widest city."""

height, width = map(int, input().split())
for _ in range(height):
    row = input()
    waits = [-1] * width
    for minute in range(99):
        for x in range(minute, width):
            if waits[x] < 0 and row[x - minute] == "c":
                waits[x] = minute
    print(*waits)
