# expect: WA
"""Does not reset the count between rows, so a cloud drifts into the next row."""

height, width = map(int, input().split())
wait = -1
for _ in range(height):
    row = input()
    waits = []
    for cell in row:
        if cell == "c":
            wait = 0
        elif wait >= 0:
            wait += 1
        waits.append(wait)
    print(*waits)
